#include "engine/io/file/files.hpp"

#include <array>
#include <locale>

#include "engine/io/snapshot.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/file_fixtures.hpp"

namespace lockstep::test {
namespace {

using Files = InScratchFolder;

World twoBodies() {
  World world;
  world.add({.mass = 2, .position = {1.5, -2, 3}, .velocity = {0.25, 0, -1}});
  world.add({.mass = 0.125, .position = {4, 5, 6}, .velocity = {7, 8, 9}});
  return world;
}

TEST(Tables, AsPeopleSaveThemGiveTheCleanResult) {
  for (const char* text : {
           "2 1.5 -2 3 0.25 0 -1\n0.125 4 5 6 7 8 9\n",
           "2,1.5,-2,3,0.25,0,-1\r\n0.125,4,5,6,7,8,9",
           "2\t1.5\t-2\t3\t0.25\t0\t-1\r0.125\t4\t5\t6\t7\t8\t9\r",
           "  2   1.5 \t-2 3 0.25 0 -1  99 # the sun\n\n  0.125 4 5 6 7 8 9 99\n",
           "2 0.0\n2.0D0 +1.5 -2 3 2.5d-1 0 -1\n1.25E-1 4 5 6 7 8 9\n",
           "\xEF\xBB\xBFMass;X;Y;Z;VX;VY;VZ\r\n2;1,5;-2;3;0,25;0;-1\r\n;;;;;;\r\n0,125;4;5;6;7;8;"
           "9\r\n",
           "Run 3 of 10, on 2024 05 01\n\nname,vz,vy,vx,z,y,x,m\n\"Sun, "
           "the\",-1,0,0.25,3,-2,1.5,2\nEarth,9,8,7,6,5,4,0.125\n",
           "# two bodies\n# columns: x y z vx vy vz mass\n1.5 -2 3 0.25 0 -1 2\n4 5 6 7 8 9 "
           "0.125\n",
           "mass [kg], x (m), y (m), z (m), v_x, v_y, v_z,\nkg,m,m,m,m/s,m/s,m/s,\n2, 1.5, "
           "\xE2\x88\x92"
           "2, 3, 0.25, 0, -1,\n0.125, 4, 5, 6, 7, 8, 9,\n",
           "\"m\",\"x\",\"y\",\"z\",\"vx\",\"vy\",\"vz\"\n\"2\",\"1,5\",\"-2\",\"3\",\"0,25\","
           "\"0\",\"-1\"\n\"0,125\",4,5,6,7,8,9\n",
           ",mass,x,y,z,vx,vy,vz\n0,2,1.5,-2,3,0.25,0,-1\n,mass,x,y,z,vx,vy,vz\n1,0.125,4,5,6,7,8,"
           "9\n",
           "My bodies,,,,,,\n2,1.5,-2,3,0.25,0,-1\n0.125,4,5,6,7,8,9\n",
           "# columns are x/pc y/pc z/pc vx vy vz m\n1.5 -2 3 0.25 0 -1 2\n4 5 6 7 8 9 0.125\n",
           "# the mass, then x y z and vx vy vz\n2 1.5 -2 3 0.25 0 -1\n0.125 4 5 6 7 8 9\n",
           "id,\"# m\",x,y,z,vx,vy,vz,at "
           "12:00\n2MASS,2,1.5,-2,3,0.25,0,-1,a\n2b,0.125,4,5,6,7,8,9\n",
           "A 5\" disk\nname,m,x,y,z,vx,vy,vz\n\"the \"\"big\"\",\nSun\",2,1.5,-2,3,0.25,0,-1\n"
           "Ear\"th,0.125,4,5,6,7,8,9\n",
           "2 1,5 -2 3 0,25 0 -1\n0,125 4 5 6 7 8 9\n",
           "0.2+001 1.5 -2 3 2.5-001 0 -1\n0.125 4 5 6 7 8 9\n",
           "```csv\n2,1.5,-2,3,0.25,0,-1\n0.125,4,5,6,7,8,9\n```\n",
           "n,m,x,y,z,vx,vy,vz\na,2,1.5,-2,3,0.25,0,-1\nb,0.125,4,5,6,7,8,9\n"
           "Total,2.125,5.5,3,9,7.25,8,8\n,,,,,,,\n",
       }) {
    World world;
    EXPECT_EQ(failureOf([&] { world = parseTable(text).world; }), "nothing was thrown") << text;
    EXPECT_TRUE(sameBits(world, twoBodies())) << text;
  }
}

TEST(Tables, ThatAreWrongOrAmbiguousAreRefusedWithTheLine) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"1 2 3 4 5 6 7\n1 2 3 4 5\n", "line 2: it has 5 columns, where the table has 7"},
           {"1 2 3 oops 5 6 7\n1 2 3 4 5 6 7\n", "line 1: z is 'oops'"},
           {"1 2 3\n1 2 3 4 5 6 7\n", "line 1: it has 3 numbers"},
           {"1,2,,4,5,6,7\n", "line 1: y is ''"},
           {"1 2 3 4 5 6 nan\n", "line 1: vz is 'nan'"},
           {"1 2 3 4 5 6 7\n1 1e999 3 4 5 6 7\n", "line 2: x is '1e999'"},
           {"-1 2 3 4 5 6 7\n", "line 1: the mass is negative"},
           {"1 2 3 4 5 6\n", "line 1: it has 6 columns"},
           {"3 0\n1 2 3 4 5 6 7\n", "announces 3 bodies but holds 1"},
           {"a,b,c,d,e,f,g\n1,2,3,4,5,6,7\n", "line 1: this looks like a header"},
           {"m,x,x,y,z,vx,vy,vz\n0,1,2,3,4,5,6,7\n", "line 1: two columns are named x"},
           {"m,x,y,z,vx\n1,2,3,4,5\n", "line 1: it names only some"},
           {"1\t1,234\t3\t4\t5\t6\t7\n", "line 1: the comma in '1,234' could be"},
           {"1;1,234;3;4;5;6;7\n1;2.5;3;4;5;6;7\n", "line 1 has '1,234' but line 2 has '2.5'"},
           {"# x y z vx vy vz mass\n1 2 3 4 5 6 7 8\n", "line 1: this looks like a header"},
           {"# id x y z vx vy vz weight\n1 2 3 4 5 6 7 8\n", "line 1: this looks like a header"},
           {"1 0 0 0 **** ****\n1 2 3 4 5 6 7\n", "line 1: it has 6 columns"},
           {"n,m,x,y,z\r\n\r\n\"a\r\nb\",1,2,3,4\r\nc,1,2,?,4\r\n", "line 5: y is '?'"},
           {"m,x,y,z,vx,vy,vz\n1,2,3,4,5,6,\n",
            "line 2: it has 6 columns, where the table has 7, so vz"},
           {"m,x,y,z,eps\n1,2,3,4,-1\n", "line 2: the softening is negative"},
           {"1 2 3 4 5 6 2024-100\n", "line 1: vz is '2024-100'"},
           {"Dear reader,\nthis is a letter.\n", "no rows of numbers"},
       }) {
    EXPECT_THAT(failureOf([content = text] { parseTable(content); }), HasSubstr(message));
  }
}

TEST(Tables, ARowThatReadsAsACommentIsPointedOut) {
  EXPECT_THAT(parseTable("1,2,3,4,5,6,7\n#1,2,3,4,5,6,7\n").warnings,
              testing::ElementsAre(HasSubstr("line 2 looks like a body")));
}

TEST(Tables, MayNameTheirBodies) {
  using Names = std::map<int, std::string>;
  EXPECT_EQ(parseTable("id,Name,m,x,y,z\n7,Sun,1,0,0,0\n8,,1,1,0,0\n"
                       "9,\"the \"\"red\"\",\r\nplanet\",1,2,0,0\n")
                .world.names,
            (Names{{0, "Sun"}, {2, "the \"red\", planet"}}));
  EXPECT_EQ(parseTable("m x y z name name\n1 0 0 0\n1 1 0 0 433 Eros\n").world.names,
            (Names{{1, "433"}}));
}

TEST(Tables, MayGiveIdsTypesAndSoftenings) {
  const World world = parseTable(
                          "ID,Type,m,x,y,z,EPS\n7.000e+00,1.0e+00,1,0,0,0,0.5\n"
                          "9007199254740993,G2V,1,1,0,0,\n")
                          .world;
  const auto facts = [&](int i) {
    const Body& body = world.bodies.at(i);
    return std::tuple(body.id, typeOf(body), body.component, body.softening);
  };
  EXPECT_EQ(facts(0), std::tuple(7, 1, Component::dark, 0.5));
  EXPECT_EQ(facts(1), std::tuple(9007199254740993, 4, Component::star, -1));
}

struct TipsyStyle {
  bool bigEndian = false;
  bool padded = true;
  bool doubles = false;
};

// twoBodies, as one body of each of two families: 0 gas, 1 dark, 2 star.
std::string tipsyBytes(TipsyStyle style, std::array<int, 2> families) {
  ByteWriter out{style.bigEndian};
  out.put(2.5, 2, 3);
  for (const int family : {0, 1, 2})
    out.put(static_cast<int>(std::count(families.begin(), families.end(), family)));
  if (style.padded) out.put(0x7ff61234);

  const std::array<std::vector<float>, 3> extras{{{9, 9, 0.7F, 9, 9}, {0.7F, 9}, {9, 9, 0.7F, 9}}};
  for (const Body& body : twoBodies().bodies) {
    out.put(static_cast<float>(body.mass));
    for (const Vec3d v : {body.position, body.velocity})
      for (const double value : {v.x, v.y, v.z}) out.putReal(value, style.doubles);
    for (const float extra : extras.at(families.at(body.id))) out.put(extra);
  }
  return out.bytes;
}

TEST_F(Files, TipsyIsReadInEveryStyleWhateverItsName) {
  for (const TipsyStyle style : {TipsyStyle{},
                                 {.bigEndian = true},
                                 {.padded = false},
                                 {.bigEndian = true, .doubles = true}}) {
    for (const std::array<int, 2> families : {std::array{0, 1}, {1, 2}, {2, 2}}) {
      write("bodies.txt", tipsyBytes(style, families));
      const InputFile file = readInputFile("bodies.txt");
      EXPECT_EQ(file.format, "tipsy");
      EXPECT_TRUE(sameBits(file.world, twoBodies()));
      EXPECT_EQ(file.world.time, 2.5);
      EXPECT_EQ(optionsOf(file), "softening-law=spline");
      EXPECT_NEAR(file.world.bodies[0].softening, 0.5, 1e-7);
      EXPECT_EQ(file.unmodelled.gasBodies, families[0] == 0 ? 1 : 0);
      EXPECT_THAT(file.warnings, testing::IsEmpty());
    }
  }
}

TEST_F(Files, TipsyTakesItsIdsFromBesideItInAnyForm) {
  write("snap", tipsyBytes({.bigEndian = true}, {1, 2}));
  ByteWriter narrow;
  narrow.put(2, 70, 5);
  ByteWriter wide{.bigEndian = true};
  wide.put(2, std::int64_t{70}, std::int64_t{5});
  for (const std::string& ids : {std::string("2\r\n70\r\n5"), narrow.bytes, wide.bytes}) {
    write("snap.iord", ids);
    const World world = readInputFile("snap").world;
    EXPECT_EQ(std::pair(world.bodies.at(0).id, world.bodies.at(1).id), std::pair(70L, 5L));
  }
  write("snap.iord", "3\n70\n5\n6\n");
  const InputFile file = readInputFile("snap");
  EXPECT_TRUE(sameBits(file.world, twoBodies()));
  EXPECT_THAT(file.warnings, testing::ElementsAre(HasSubstr("snap.iord is not used")));
}

TEST_F(Files, BadFilesAreRefusedWithTheirNameAndTheCause) {
  const std::string good = tipsyBytes({}, {1, 2});
  const auto patched = [&](std::size_t at, std::string_view with) {
    return std::string(good).replace(at, with.size(), with);
  };
  for (const auto& [bytes, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {good.substr(0, 70),
            "it is cut short: its Tipsy header counts 2 bodies, which take 112 bytes, but it has "
            "70"},
           {good.substr(0, 20), "it is cut short within"},
           {good + "x", "its size is wrong"},
           {patched(8, "\xff\xff\xff\x7f"),
            "its Tipsy header counts 0 gas, 1 dark and 1 star bodies, but 2147483647 in all"},
           {patched(36, "\xff\xff\xff\x7f"), "body 0 has"},
           {std::string("\x1f\x8b\x08\0", 4), "it is packed with gzip, and is cut short"},
           {std::string("\xff\xfem\0x", 5), "it is text in UTF-16, and is damaged at byte 4"},
           {std::string(100, '\0'), "it is neither a Tipsy file nor a table"},
           {"", "it is empty"},
       }) {
    write("bad.bin", bytes);
    EXPECT_THAT(failureOf([] { readInputFile("bad.bin"); }), HasSubstr("bad.bin: " + cause));
  }
  EXPECT_EQ(failureOf([] { readInputFile("absent.csv"); }),
            "absent.csv: No such file or directory");
  EXPECT_THAT(failureOf([] { readInputFile("."); }), HasSubstr("folder"));
}

TEST_F(Files, APathThatTheSystemRejectsIsBadInput) {
  const std::string tooLong(300, 'a');
  std::filesystem::create_symlink("loop.csv", "loop.csv");
  EXPECT_EQ(refusalOf(tooLong), tooLong + ": File name too long");
  EXPECT_EQ(refusalOf("loop.csv"), "loop.csv: Too many levels of symbolic links");
  EXPECT_THROW(requireWritable(tooLong), InputError);
  EXPECT_THROW(requireWritable("loop.csv"), InputError);
}

TEST_F(Files, ATipsySofteningThatOverflowsIsRefused) {
  ByteWriter doubles;
  doubles.put(0.0, 1, 3, 0, 1, 0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1e308, 0.0);
  write("wide", doubles.bytes);
  EXPECT_THAT(refusalOf("wide"),
              HasSubstr("body 0 has a negative mass or a value that is not finite"));
}

TEST_F(Files, CsvReadsBackExactlyWithItsIds) {
  for (const int bodies : {0, 40}) {
    World world = makePlummerSphere(bodies, 1);
    for (Body& body : world.bodies) body.id = (std::int64_t{1} << 60) + 3 * body.id;
    writeSnapshot("out.csv", {world});
    EXPECT_TRUE(sameBits(readInputFile("out.csv").world, world));
  }
}

TEST_F(Files, CsvHasTypesOnlyWhereTheyDiffer) {
  Snapshot snapshot{.world = twoBodies(),
                    .settings = {{.softening = 0.5}, {.kernel = std::string(notUsed)}}};
  writeSnapshot("out.csv", snapshot);
  EXPECT_EQ(readFile("out.csv"),
            "id,mass,x,y,z,vx,vy,vz,softening,time,gravitational_constant\n"
            "0,2,1.5,-2,3,0.25,0,-1,0.5,0,1\n1,0.125,4,5,6,7,8,9,0.5,0,1\n");
  snapshot.world.bodies[1].type = 2;
  snapshot.settings.typeSoftening[2] = 0.1;
  writeSnapshot("out.csv", snapshot);
  EXPECT_EQ(readFile("out.csv"),
            "id,mass,x,y,z,vx,vy,vz,type,softening,time,gravitational_constant\n"
            "0,2,1.5,-2,3,0.25,0,-1,4,0.5,0,1\n"
            "1,0.125,4,5,6,7,8,9,2,0.1,0,1\n");
}

TEST_F(Files, ALocaleWithADecimalCommaChangesNothing) {
  struct German : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const Snapshot snapshot{.world = makePlummerSphere(1100, 1)};
  for (const std::string extension : {".csv", ".tipsy", ".hdf5"}) {
    writeSnapshot("plain" + extension, snapshot);
    const std::locale usual = std::locale::global({std::locale(), new German});
    writeSnapshot("german" + extension, snapshot);
    const InputFile file = readInputFile("german" + extension);
    std::locale::global(usual);
    EXPECT_TRUE(readFile("german" + extension) == readFile("plain" + extension)) << extension;
    EXPECT_TRUE(sameBits(file.world, readInputFile("plain" + extension).world)) << extension;
  }
}

TEST_F(Files, AFailedSaveLeavesTheEarlierFileAndNothingElse) {
  write("kept.csv", "earlier");
  const auto failMidway = [](std::ostream& out) {
    out << "half";
    out.setstate(std::ios::badbit);
  };
  EXPECT_THAT(failureOf([&] { replaceFile("kept.csv", failMidway); }),
              HasSubstr("cannot write kept.csv"));
  EXPECT_EQ(readFile("kept.csv"), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("."), {}), 1);
}

TEST(SceneFiles, HoldOptionsAWorldSpheresAndPlanes) {
  const RunSpec file = sceneOfText(R"(
    version = 1
    options = { dt = 0.1, precision = "double", steps = 7, at = ["3:solver=jor", "1:solver=sor"] }
    world = { gravity = [0, 0, -2], friction = 0.25 }
    plane = [{ point = [0, 0, 1], normal = [0, 0, 5] }]
    sphere = [{ position = [1, 2, 3], radius = 0.5, mass = 2, orientation = [0, 2, 0, 0] }])");
  const Options& options = file.options;
  EXPECT_EQ(options.settings.dt, 0.1);
  EXPECT_EQ(options.settings.gravitationalConstant, 0);
  EXPECT_EQ(options.settings.precision, Precision::float64);
  EXPECT_EQ(options.schedule[0].text(), "1:solver=sor");
  EXPECT_EQ(file.world.field, (Vec3d{0, 0, -2}));
  EXPECT_EQ(file.world.materials.at(0).surface.friction, 0.25);
  EXPECT_EQ(file.world.walls.at(0).axis, (Vec3d{0, 0, 1}));
  EXPECT_EQ(file.world.rigidBodies.at(0).orientation, (Quaternion<double>{1, 0, 0, 0}));
}

TEST(SceneFiles, MistakesAreRefusedWithTheirLine) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"[world]\n\nfricton = 1",
            "line 3: [world] has no key 'fricton'; it takes gravity, friction"},
           {"[options]\ndtt = 1", "line 2: no option is named 'dtt'"},
           {"[options]\ndt = 0", "line 2: dt must be other than 0"},
           {"\n[[sphere]]\nposition = [0, 0, 0]\nmass = 1", "line 2: [[sphere]] needs a radius"},
           {"[[sphere]]\nposition = [0, 0]\nmass = 1",
            "line 2: position must be a list of 3 numbers"},
           {"[[plane]]\npoint = [0, 0, 0]\nnormal = [0, 0, 0]", "line 3: normal must not be zero"},
           {"[sphere]\nmass = 1", "line 1: sphere must be written [[sphere]]"},
           {"version = 2", "line 1: this Lockstep reads scene files of version 1"},
           {"\nx = = 1", "line 2: "},
       }) {
    EXPECT_THAT(failureOf([content = text] { sceneOfText(content); }), HasSubstr(message));
  }
}

TEST(RealFiles, HaveTheirKnownMassAndEnergy) {
  const char* const folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr)
    GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not name a folder of outside data";
  struct Known {
    const char* name;
    int bodies;
    double mass, kinetic, potential;
  };
  Platforms platforms;
  for (const Known& known : {Known{"galaxy_20K.bin", 20000, 130.9173816, 97.63939039, -195.6071791},
                             {"king_soft.bin", 36000, 25.05406388, 32.65580441, -64.93468633},
                             {"dubinski4.tab", 10241, 4.434926615, 3.579084187, -0.7611724262},
                             {"figure8.mpv", 3, 3, 1.212858001, -2.499999993},
                             {"pleiades_t0.csv", 7, 28, 22.6875, -68.6399695}}) {
    const std::string path = std::filesystem::path(folder) / "bodies" / known.name;
    Engine simulation(platforms, loadScene(path, parse("softening=0 precision=double"), platforms));
    const Energy energy = simulation.measureDiagnostics().energy;
    EXPECT_EQ(simulation.world().count(), known.bodies) << known.name;
    EXPECT_NEAR(totalMass(simulation.world()) / known.mass, 1, 1e-9) << known.name;
    EXPECT_NEAR(energy.kinetic / known.kinetic, 1, 1e-9) << known.name;
    EXPECT_NEAR(energy.potential / known.potential, 1, 1e-9) << known.name;
  }
}

}  // namespace
}  // namespace lockstep::test
