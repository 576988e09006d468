#include "engine/io/packing/packing.hpp"

#include <nlohmann/json.hpp>

#include "engine/io/process/scratch_folder.hpp"
#include "tests/support/packed_bytes.hpp"
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

class Packings : public InScratchFolder {
 protected:
  // Beside the files that it names.
  static RunSpec sceneHere(std::string_view text) {
    write("scene.toml", text);
    return readScene("scene.toml");
  }

  static constexpr double unitBall = 4 * std::numbers::pi / 3;

  static std::string dataFile(std::string_view sections) {
    return fmt::format(
        "9 spheres\n\n2 atoms\n2 atom types\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n\n{}",
        sections);
  }
  static std::string frame(std::string_view columns, std::string_view rows,
                           std::string_view box = "pp pp ff\n0 10\n-5 5\n0 20") {
    return fmt::format(
        "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS {}\nITEM: ATOMS {}\n{}",
        std::ranges::count(rows, '\n'), box, columns, rows);
  }
  static World packed(const std::string& bytes, const std::string& keys = "") {
    write("in", bytes);
    return sceneHere("[[packing]]\nfile = 'in'\n" + keys).world;
  }
  static void expectAt(Vec3d found, Vec3d wanted) {
    EXPECT_LT(length(found - wanted), 1e-9) << found.x << ' ' << found.y << ' ' << found.z;
  }
};

TEST_F(Packings, ADataFileGivesDiametersDensitiesAndMotionByTheIds) {
  const std::string data = dataFile(
      "Atoms # sphere\n\n7 2 4 3 5 6 7 0 1 0\n3 1 2 10 1 2 3 0 0 0\n\n"
      "Velocities\n\n7 1 0 0 0 0 2\n3 0 4 0 0 5 0\n");
  for (const std::string& bytes : {data, gzipped(data)}) {
    const World world = packed(bytes);
    ASSERT_EQ(world.count(), 2);
    EXPECT_EQ(world.rigidBodies[1].shape.radius, 2);
    EXPECT_DOUBLE_EQ(world.bodies[0].mass, 10 * unitBall);
    expectAt(world.bodies[1].position, {5, 6, 7});
    expectAt(world.bodies[0].velocity, {0, 4, 0});
    expectAt(world.rigidBodies[1].angularVelocity, {0, 0, 2});
  }
  const World atomic =
      packed(dataFile("Masses\n\n1 3\n2 5\n\nAtoms\n\n1 2 1 2 3\n2 1 4 5 6\n"), "radius = 0.5");
  EXPECT_EQ(atomic.bodies[0].mass, 5);
  EXPECT_EQ(atomic.rigidBodies[0].shape.radius, 0.5);
  const World hybrid = packed(dataFile("Atoms # hybrid\n\n1 1 1 2 3 2 1 7\n2 1 4 5 6 2 1 7\n"),
                              "columns = 'id,type,x,y,z,diameter,density,-'");
  expectAt(hybrid.bodies[1].position, {4, 5, 6});
}

TEST_F(Packings, ADumpGivesAnyFrameInAnyCoordinates) {
  const std::string dump = frame("id x y z radius", "1 1 2 3 1\n") +
                           frame("id xs ys zs diameter", "1 0.5 0.25 0.1 1\n") +
                           frame("id xu yu zu radius mass", "1 23 -7 25 1 6\n");
  expectAt(packed(dump, "frame = 0").bodies[0].position, {1, 2, 3});
  expectAt(packed(dump, "frame = -2").bodies[0].position, {5, -2.5, 2});
  expectAt(packed(dump).bodies[0].position, {3, 3, 25});
  EXPECT_EQ(packed(dump).bodies[0].mass, 6);
  EXPECT_DOUBLE_EQ(packed(dump, "frame = 1\ndensity = 8").bodies[0].mass, unitBall);
  // Its sides are (10, 0, 0), (2, 10, 0) and (-1, 3, 10).
  const char* tilted = "xy xz yz pp pp pp\n-1 12 2\n0 13 -1\n0 10 3";
  for (const auto& [columns, row] : {std::pair{"xs ys zs radius", "0.5 0.5 0.5 1\n"},
                                     {"xsu ysu zsu radius", "0.5 1.5 -0.5 1\n"}})
    expectAt(packed(frame(columns, row, tilted)).bodies[0].position, {5.5, 6.5, 5});
}

TEST_F(Packings, TablesAreReadAsPeopleSaveThem) {
  for (const char* table :
       {"0 0 0 1\n3 0 0.5 1.5\n", "# x y z r\n0 0 0 1\n3 0 0.5 1.5\n", "2\n0,0,0,1\n3,0,.5,1.5",
        "\xEF\xBB\xBFMy 2 beads\r\nD;X;Y;Z;note\r\n2;0;0;0;a b\r\n3;3;0;0,5;\r\n",
        ",pos_x,pos_y,pos_z,Radius\n0,0,0,0,1\n1,3,0,0.5,1.5\n",
        "x [m],y [m],z [cm],diameter_mm\n0,0,0,2000\n3,0,50,3000\n"}) {
    const World world = packed(table);
    ASSERT_EQ(world.count(), 2) << table;
    expectAt(world.bodies[1].position, {3, 0, 0.5});
    EXPECT_DOUBLE_EQ(world.rigidBodies[1].shape.radius, 1.5) << table;
  }
}

TEST_F(Packings, SoftSpheresWithNoRoomToMoveApartAreRefused) {
  std::string lattice;
  for (int i = 0; i < 64; ++i)
    lattice += fmt::format("{} {} {} {}\n", i % 4, i / 4 % 4, i / 16, i == 3 ? 0.6 : 0.512);
  const auto between = [](double height) {
    return fmt::format("[world]\nperiodic = {{ x = [0, 3.9], y = [0, 4], z = [0, {}] }}\n", height);
  };
  // The deepest overlap is across a side: 0.9 / (0.6 + 0.512).
  EXPECT_THAT(failureOf([&] { packed(lattice, between(4)); }),
              testing::HasSubstr("give radius_scale = 0.8093"));
  EXPECT_EQ(packed(lattice, "radius_scale = 0.8093\n" + between(4)).count(), 64);
  EXPECT_EQ(packed(lattice, between(8)).count(), 64);
}

TEST_F(Packings, KeysChooseSizePlaceAndMaterial) {
  const std::string table = "type,x,y,z,r,mass,vx,vy,vz\n1,9,9,9,1,1,0,0,0\n2,1,0,0,1,3,1,0,0\n";
  const World world = packed(table,
                             "types = [2]\nscale = 2\nradius_scale = 0.9\nrotation = [0, 0, 90]\n"
                             "position = [0, 0, 5]\nfriction = 0.25");
  ASSERT_EQ(world.count(), 1);
  expectAt(world.bodies[0].position, {0, 2, 5});
  expectAt(world.bodies[0].velocity, {0, 2, 0});
  EXPECT_EQ(world.bodies[0].mass, 24);
  EXPECT_EQ(world.rigidBodies[0].shape.radius, 1.8);
  EXPECT_EQ(world.material(world.rigidBodies[0].material).surface.friction, 0.25);
  EXPECT_EQ(kineticEnergy(packed(table, "velocity = [0, 0, 0]")), 0);
  const World inSi = packed(table, "units = 'cgs'\n[options]\nunits = 'si'");
  EXPECT_DOUBLE_EQ(inSi.bodies[1].mass, 3e-3);
  expectAt(inSi.bodies[1].position, {0.01, 0, 0});
  write("in", "ITEM: UNITS\ncgs\n" + frame("x y z radius", "1 0 0 1\n"));
  EXPECT_EQ(nameOf(sceneHere("[[packing]]\nfile = 'in'").options.units), "cgs");
}

TEST_F(Packings, WhatIsBrokenOrUnclearIsRefusedWithTheCause) {
  const std::string atoms = "Atoms\n\n1 1 1 1 0 0 0\n";
  const std::string whole = frame("id x y z radius", "1 0 0 0 1\n2 3 0 0 1\n");
  for (const auto& [bytes, keys, cause] : std::initializer_list<std::array<std::string, 3>>{
           {dataFile(atoms), "",
            "line 2: in: line 11: it announces 2 atoms, but its section Atoms ends after 1"},
           {dataFile(atoms + "2 1 1 1 0"), "", "line 12: it has 5 columns, where an atom has 7"},
           {dataFile(atoms + "1 1 1 1 3 0 0"), "", "two atoms have the id 1"},
           {dataFile(atoms + "2 1 0 1 3 0 0"), "", "the diameter is not above 0"},
           {dataFile(atoms + "2 1 1 1 3 0 0\nVelocities\n5 0 0 0"), "", "no atom has the id 5"},
           {dataFile("Atoms # ellipsoid\n1 1 1 1 0 0 0\n"), "", "atom style, of 7 columns, is not"},
           {dataFile(""), "", "it has no section Atoms"},
           {"a\n9000000000 atoms\n0 1 xlo xhi\n", "", "the limit is"},
           {whole + whole.substr(0, whole.size() - 10), "", "frame = -2 takes the one before"},
           {whole, "frame = 1", "it has no frame 1"},
           {whole, "types = [4]", "line 3: the file has no type 4; it has 0"},
           {whole, "radius = 1", "line 3: radius must go with a file that has no radii"},
           {whole, "units = 'feet'", "line 3: "},
           {whole, "scale = 1e200", "line 3: scale must be from"},
           {frame("id x y z", "1 0 0 0\n"), "", "line 1: [[packing]] needs a radius"},
           {frame("id x y radius", "1 0 0 1\n"), "", "do not include x, y and z"},
           {frame("x y z radius", "0 nan 0 1\n"), "", "line 10: y is 'nan'"},
           {frame("x y z radius shapex shapey shapez", "0 0 0 1 1 1 2\n"), "", "not a sphere"},
           {"1 0 0 0 1\n", "", "a table with no header is x y z radius"},
           {"1 0 0 0 1\n", "columns = 'id,x,y,z,size'", "columns has 'size'"},
           {"a,b,c,e\n0,0,0,1\n", "", "line 1: these columns do not include x, y and z"},
           {"x,y,z,r\n0,0,O,1\n", "", "line 2: z is 'O'"},
           {"x,y,z,r\n0,0,0,1\n0,0\n", "", "line 3: it has 2 columns"},
           {"3\n0 0 0 1\n", "", "it announces 3 spheres but holds 1"},
           {"x[mm],y[mm],z[mm],r\n0,0,0,1\n", "", "its column r has no unit"}})
    EXPECT_THAT(failureOf([&, b = bytes, k = keys] { packed(b, k); }), HasSubstr(cause));
}

TEST_F(Packings, AFileOfSpheresMakesAClump) {
  write("pair.txt", "# a template of LIGGGHTS\n0 0 0 1\n2 0 0 1\n");
  const World world = sceneHere(
                          "[[compound]]\nfile = 'pair.txt'\nscale = 2\ndensity = 1\n[[fill]]\n"
                          "count = 2\nradius = 1\nshapes = [{ file = 'pair.txt' }]\n"
                          "ball = { center = [0, 0, 20], radius = 9 }")
                          .world;
  EXPECT_NEAR(world.bodies[0].mass, 16 * unitBall, 1e-9);
  expectAt(world.bodies[0].position, {2, 0, 0});
  EXPECT_NEAR(world.rigidBodies[2].shape.volume(), unitBall, 1e-9);
  EXPECT_EQ(world.compounds.at(world.rigidBodies[2].shape.compound)->parts.size(), 2);
}

TEST_F(Packings, InfoDescribesThemAndRunSaysHowToUseThem) {
  write("a.dump", frame("x y z radius", "0 0 0 1\n") + frame("x y z radius", "0 0 0 1\n5 0 0 2\n"));
  write("a.csv", "x,y,z,r\n0,0,0,1\n5,0,0,2\n");
  for (const std::string name : {"a.dump", "a.csv"}) {
    const auto facts = nlohmann::json::parse(shell("$L info --json " + name).out);
    EXPECT_EQ(facts.at("bodies"), 2);
    EXPECT_EQ(facts.at("radius_range"), (nlohmann::json{1, 2}));
    EXPECT_EQ(facts.at("frames"), name == "a.dump" ? 2 : 1);
    EXPECT_THAT(shell("$L run " + name).err, HasSubstr("the file of a [[packing]]"));
  }
}

TEST_F(Packings, ARunGoesOnWithTheFreeSolidsOfAnEarlierOne) {
  const std::string ground = std::string(onEarth) + floorPlane;
  write("first.toml",
        "[options]\nunits = 'cgs'\n" + ground +
            "[[box]]\nposition = [9, 0, 1]\nhalf_extents = [1, 1, 1]\nfixed = true\n"
            "[[fill]]\ncount = 6\nradius = 0.5\nshapes = ['hull', 'capsule', 'sphere']\n"
            "ball = { center = [0, 0, 5], radius = 3 }\nangular_velocity = [0, 0, 1]\n");
  ASSERT_EQ(
      shell(
          "mkdir runs && $L run first.toml --backend cpu --steps 4 --every 2 --out runs/a.hdf5 && "
          "$L run first.toml --backend cpu --steps 4 --out last.hdf5")
          .status,
      0);
  const World first = readInputFile("last.hdf5").world;
  const std::string hull =
      "[[hull]]\npoints = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]\nmass = 1\n";
  for (const std::string file : {"last.hdf5", "runs"}) {
    const World world =
        sceneHere("[options]\nunits = 'si'\n" + hull + "[[packing]]\nfile = '" + file + "'").world;
    ASSERT_EQ(world.count(), 7);
    EXPECT_TRUE(world.walls.empty() && world.kinematicBodies.empty());
    for (int i = 1; i < 7; ++i) {
      expectAt(100.0 * world.bodies[i].position, first.bodies[i].position);
      expectAt(world.rigidBodies[i].angularVelocity, first.rigidBodies[i].angularVelocity);
      expectAt(world.rigidBodies[i].orientation.xyz(), first.rigidBodies[i].orientation.xyz());
      EXPECT_NEAR(1e6 * world.rigidBodies[i].shape.volume(), unitBall / 8, 1e-6);
    }
    EXPECT_EQ(world.compounds.at(world.rigidBodies[4].shape.compound)->parts[0].vertices,
              first.compounds.at(first.rigidBodies[4].shape.compound)->parts[0].vertices);
  }
  EXPECT_EQ(readPacking("runs", {.frame = -2}).world.bodies[0].position,
            readInputFile("runs/a-000002.hdf5").world.bodies[1].position);
}

TEST_F(Packings, RealOnesHoldWhatTheirMakersSay) {
  const char* const folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr)
    GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not name a folder of outside data";
  const auto load = [&](const char* table, const char* name, const char* keys = "") {
    return sceneHere(fmt::format("[[{}]]\nfile = '{}/packings/{}'\n{}", table, folder, name, keys))
        .world;
  };
  EXPECT_NEAR(totalMass(load("packing", "lammps_spheres12.data")), 6274.80773, 1e-5);
  EXPECT_NEAR(totalMass(load("packing", "liggghts_particles1000.dump", "density = 1e12")),
              571 * 0.125 * unitBall, 1e-9);
  EXPECT_EQ(load("compound", "dem_TeddyBear.csv", "mass = 1").compounds.at(0)->parts.size(), 18);
}

class PackedBeds : public WithScenes {
 protected:
  // Close-packed layers of spheres, 1 cm apart, in a box with periodic sides.
  World afterSomeSteps(double radius) {
    std::string table;
    for (int i = 0; i < 4 * 4 * 8; ++i) {
      const int layer = i / 16;
      const double shift = 0.5 * (layer % 2);
      table += fmt::format("{} {} {} {}\n", 0.01 * (i % 4 + shift), 0.01 * (i / 4 % 4 + shift),
                           0.005 + 0.01 * std::sqrt(0.5) * layer, radius);
    }
    const ScratchFolder folder;
    const std::string path = folder.add("bed.txt", table);
    Engine engine =
        open(fmt::format("{}periodic = {{ x = [0, 0.04], y = [0, 0.04] }}\n{}"
                         "[[packing]]\nfile = '{}'\n",
                         onEarth, floorPlane, path));
    start_ = engine.currentWorld();
    for (int look = 0; look < 20; ++look) {
      for (const Body& body : advanced(engine, look < 10 ? 1 : 5).bodies)
        fastest_ = std::max(fastest_, length(body.velocity));
    }
    return engine.currentWorld();
  }

  World start_;
  double fastest_ = 0;
};
LOCKSTEP_ON_BOTH_BACKENDS(PackedBeds);

TEST_P(PackedBeds, OneAtRestStaysAtRest) {
  const World end = afterSomeSteps(0.005);
  EXPECT_LT(fastest_, 2e-3);
  EXPECT_NEAR(centerOfMass(end).z, centerOfMass(start_).z, 1e-5);
}

TEST_P(PackedBeds, SoftSpheresThatOverlapDoNotFlyApart) {
  const World end = afterSomeSteps(0.00505);
  // A fall of one radius gives 0.3.
  EXPECT_LT(fastest_, 0.05);
  EXPECT_NEAR(centerOfMass(end).z, centerOfMass(start_).z, 1.5e-3);
}

}  // namespace
}  // namespace lockstep::test
