// Inputs that are packed, piped, in UTF-16, without end, or in a format that Lockstep does not
// read.
#include "engine/io/file/files.hpp"
#include "engine/io/snapshot.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/gadget_bytes.hpp"
#include "tests/support/packed_bytes.hpp"
#include "tests/support/runs_from_files.hpp"

namespace lockstep::test {
namespace {

using InputForms = RunsFromFiles;
using namespace std::string_literals;

TEST_F(InputForms, EveryFormatOpensPackedAndPiped) {
  const Snapshot snapshot{.world = makePlummerSphere(20, 1)};
  for (const char* name : {"a.csv", "a.tipsy", "a.hdf5"}) writeSnapshot(name, snapshot);
  write("a.gadget", gadgetBytes({}));
  for (const std::string name : {"a.csv", "a.tipsy", "a.hdf5", "a.gadget"}) {
    const World plain = readInputFile(name).world;
    write(name + ".gz", gzipped(readFile(name)));
    EXPECT_TRUE(sameBits(readInputFile(name + ".gz").world, plain)) << name;
    EXPECT_THAT(shell("cat " + name + ".gz | $L info /dev/stdin --json").out,
                HasSubstr("\"bodies\": " + std::to_string(plain.count())))
        << name;
  }
}

TEST_F(InputForms, APipeCanBeRunAndOpenedAgain) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::string table = "m,x,y,z\n10,0,0,0\n20,1,0,0\n";
  ASSERT_EQ(::write(ends[1], table.data(), table.size()), std::ssize(table));
  close(ends[1]);
  for (int time = 0; time < 2; ++time)
    EXPECT_EQ(totalMass(load("/dev/fd/" + std::to_string(ends[0])).world), 30);
  close(ends[0]);
  write("pair.csv", table);
  const Outcome outcome = shell("cat pair.csv | $L run /dev/stdin --steps 1 --out end.csv");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(totalMass(readInputFile("end.csv").world), 30);
}

TEST_F(InputForms, APipedSceneIsRefusedAsOne) {
  for (const char* scene : {"[[body]]\nmass = 1\n", "base = 'pile'\n", "options.dt = 0.5\n"}) {
    write("scene.toml", scene);
    EXPECT_THAT(shell("cat scene.toml | $L run /dev/stdin --steps 1").err,
                HasSubstr("cannot come through a pipe"))
        << scene;
  }
  write("titled", "N = 1\n1 0 0 0 0 0 0\n");
  EXPECT_EQ(refusalOf("titled"), "it was read");
}

TEST_F(InputForms, APackedFileMustBeWholeAndMayHaveSeveralMembers) {
  const std::string packed = gzipped("m,x,y,z\n10,0,0,0\n20,1,0,0\n");
  write("two.gz", packed + gzipped("5,2,0,0\n"));
  EXPECT_EQ(totalMass(readInputFile("two.gz").world), 35);
  write("cut.gz", packed.substr(0, packed.size() - 17));
  EXPECT_EQ(refusalOf("cut.gz"), "cut.gz: it is packed with gzip, and is cut short");
  write("bad.gz", std::string(packed).replace(packed.find("20"), 1, "9"));
  EXPECT_EQ(refusalOf("bad.gz"), "bad.gz: it is packed with gzip, and is damaged");
}

TEST_F(InputForms, TheFilesBesideAPackedTipsyFileAreFound) {
  Snapshot snapshot{.world = makePlummerSphere(4, 1), .settings = {{.gravitationalConstant = 4}}};
  snapshot.world.bodies[3].id = 77;
  writeSnapshot("a.tipsy", snapshot);
  for (const std::string name : {"a.tipsy", "a.tipsy.iord", "a.tipsy-info"}) {
    write(name + ".gz", gzipped(readFile(name)));
    std::filesystem::remove(name);
  }
  const World world = readInputFile("a.tipsy.gz").world;
  EXPECT_EQ(world.bodies.at(3).id, 77);
  EXPECT_NEAR(totalMass(world), totalMass(snapshot.world), 1e-6);
}

TEST_F(InputForms, TextMayBeInUtf16) {
  for (const bool bigEndian : {false, true}) {
    write("a.txt",
          inUtf16(u"name\tm\tx\ty\tz\r\n\u03b1 Cen \U0001F31F\t2,5\t0\t0\t0\r\n", bigEndian));
    const World world = readInputFile("a.txt").world;
    EXPECT_EQ(totalMass(world), 2.5);
    EXPECT_EQ(world.names.at(0), "\u03b1 Cen \U0001F31F");
  }
  write("a.toml", inUtf16(u"[[body]]\r\nmass = 3\r\nposition = [0, 0, 0]\r\n"));
  EXPECT_EQ(totalMass(load("a.toml").world), 3);
}

TEST_F(InputForms, OtherFormatsAreNamed) {
  for (const auto& [bytes, name] : std::initializer_list<std::pair<std::string, const char*>>{
           {"Spheres\n2 atoms\n0 9 xlo xhi\nAtoms\n\n1 1 0.8 1000 0 0 0\n2 1 1.2 1000 1 0 0\n",
            "LAMMPS"},
           {"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\n", "a dump of LAMMPS"},
           {"SIMPLE  =                    T", "FITS"},
           {"PAR1\x15\x04\0"s, "Parquet"},
           {"PK\x03\x04\0\0xl/workbook.xml"s, "an Excel workbook"},
           {"PK\x03\x04\0\0bodies.csv"s, "a zip archive"},
           {"\x93NUMPY\x01\0"s, "a NumPy array"},
           {"BZh91AY&SY", "bzip2"},
           {"\xfd\x37zXZ\0"s, "xz"},
           {"\x28\xb5\x2f\xfd\0"s, "zstd"},
           {gzipped(std::string(257, '\0') + "ustar\0"s), "a tar archive"},
           {"{\"mass\": [1, 2, 3, 4, 5, 6, 7]}", "JSON"},
           {"[[body]]\nmass = 1\n", "end its name in .toml"},
           {"m,x,y,z\n1,0,0,0\n1,1\0,0,0\n"s, "line 3: it has a zero byte"}}) {
    write("input", bytes);
    EXPECT_THAT(refusalOf("input"), HasSubstr(name));
  }
  write("input", "# from a data file with 0 9 xlo xhi\n1 0 0 0 0 0 0\n");
  EXPECT_EQ(refusalOf("input"), "it was read");
}

TEST_F(InputForms, WhatHasNoEndIsRefusedByItsStart) {
  EXPECT_THAT(refusalOf("/dev/zero"), HasSubstr("it is neither a Tipsy file nor a table"));
  std::filesystem::create_symlink("/dev/zero", "zero.toml");
  EXPECT_THAT(failureOf([] { readScene("zero.toml"); }), HasSubstr("it is not text"));
  EXPECT_THAT(shell("yes 'It was a dark and stormy night.' | $L info /dev/stdin").err,
              HasSubstr("no rows of numbers in its first 250 kB"));
}

TEST_F(InputForms, BonsaisTipsyFilesEndInIds) {
  for (const bool bigEndian : {false, true}) {
    ByteWriter out{bigEndian};
    out.put(0.0, 2, 3, 0, 1, 1, 2);
    out.put(1.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, std::int64_t{3000000000000000004});
    out.put(2.0F, 1.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.02F, 5.0F, std::int64_t{7});
    write("bonsai", out.bytes);
    const World world = readInputFile("bonsai").world;
    const auto facts = [&](int i) {
      return std::tuple(world.bodies.at(i).id, world.bodies[i].mass, world.bodies[i].softening);
    };
    EXPECT_EQ(facts(0), std::tuple(3000000000000000004, 1, -1));
    EXPECT_EQ(facts(1), std::tuple(7, 2, -1));
  }
}

TEST_F(InputForms, IdsKeepTheirDigitsAndTheirSign) {
  const auto idsAfter = [&](const std::string& first, const std::string& second, const char* via) {
    write("in.csv", "id,m,x,y,z\n" + first + ",1,0,0,0\n" + second + ",1,1,0,0\n");
    writeSnapshot(via, run("in.csv", "steps=0"));
    writeSnapshot("out.csv", run(via, "steps=0"));
    EXPECT_THAT(readFile("out.csv"),
                testing::AllOf(HasSubstr('\n' + first + ",1,"), HasSubstr('\n' + second + ",1,")))
        << via;
  };
  for (const char* via : {"a.csv", "a.hdf5", "a.tipsy"}) {
    idsAfter("9223372036854775813", "18446744073709551615", via);
    idsAfter("-5", "9223372036854775807", via);
  }
  EXPECT_EQ(optionsFrom(parse("follow=9223372036854775813")).viewSettings.follow.id, INT64_MIN + 5);
}

TEST_F(InputForms, ALargeIdIsNamedWithoutASign) {
  const std::string id = "9223372036854775813";
  EXPECT_EQ(optionNamed("follow").textIn(optionsFrom(parse("follow=" + id))), id);
  write("in.csv", "id,m,x,y,z\n" + id + ",1,0,0,0\n7,1,1,0,0\n");
  EXPECT_EQ(shell("$L run in.csv --steps 0 --follow " + id).status, 0);
  EXPECT_THAT(shell("$L run in.csv --steps 0 --follow 9223372036854775814").err,
              HasSubstr("no body with id 9223372036854775814"));
}

TEST_F(InputForms, ASceneTakesBooleansAndUnitsInCapitals) {
  const Options options = sceneOfText("[options]\nunits = 'SI'\ntwin = true\n").options;
  EXPECT_EQ(nameOf(options.units), "si");
  EXPECT_EQ(options.text("twin"), "on");
  EXPECT_THAT(failureOf([] { sceneOfText("options.dt = true"); }), HasSubstr("line 1: dt must be"));
}

}  // namespace
}  // namespace lockstep::test
