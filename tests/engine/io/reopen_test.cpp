// Every output opens as the run that wrote it, or is refused with what it lacks.
#include "engine/io/file/files.hpp"
#include "engine/io/tipsy/param.hpp"
#include "sim/core/softening.hpp"
#include "tests/support/runs_from_files.hpp"

namespace lockstep::test {
namespace {

class Reopened : public RunsFromFiles {
 protected:
  void SetUp() override {
    RunsFromFiles::SetUp();
    write("earth.csv",
          "name,mass,x,y,z,vx,vy,vz\n\"=Sun, \"\"no. #1\"\"\",1,0,0,0,0,0,0\n"
          "Earth,0,1,0,0,0,6.283066641,0\n");
  }
  void saveAYear(const std::string& path) {
    writeSnapshot(path, run("earth.csv", "units=au-year until=1"));
  }
};

TEST_F(Reopened, EachFormatGoesOnWithItsGTimeAndNames) {
  for (const char* path : {"a.csv", "a.tipsy", "a.hdf5"}) {
    saveAYear(path);
    for (const std::string units : {"", "units=au-year", "units=au-day"}) {
      SCOPED_TRACE(path + (" " + units));
      const Snapshot later = run(path, "until=2yr " + units);
      EXPECT_EQ(later.world.time, units == "units=au-day" ? 730.5 : 2);
      EXPECT_NEAR(later.world.bodies[0].mass, 1, 1e-7);
      EXPECT_LT(length(later.world.bodies[1].position - Vec3d{0.99999997, -0.00023733, 0}), 1e-5);
      EXPECT_EQ(later.world.names,
                (std::map<int, std::string>{{0, "=Sun, \"no. #1\""}, {1, "Earth"}}));
    }
    EXPECT_EQ(load(path).world.time, 1);
  }
  EXPECT_THAT(readFile("a.csv"), testing::StartsWith("id,mass,x,y,z,vx,vy,vz,ax,ay,az,"));
  EXPECT_THAT(readFile("a.csv"), HasSubstr(",\"'=Sun,"));
}

TEST_F(Reopened, EachFormatKeepsTheLawOfGravity) {
  for (const char* options : {"G=2 type-softening=halo=0.5", "softening=0",
                              "units=gadget softening-law=spline", "units=pc G=3", "G=0"}) {
    const Snapshot saved = run("disk", std::string("bodies=150 steps=0 ") + options);
    for (const char* path : {"a.csv", "a.tipsy"}) {
      SCOPED_TRACE(path + std::string(" ") + options);
      writeSnapshot(path, saved);
      const RunSpec scene = load(path);
      const Settings& settings = scene.options.settings;
      EXPECT_EQ(settings.gravitationalConstant, saved.settings.gravitationalConstant);
      EXPECT_EQ(settings.softeningLaw, saved.settings.softeningLaw);
      EXPECT_EQ(nameOf(scene.options.units), nameOf(saved.units));
      for (const Body& body : scene.world.bodies) {
        const Body& before = saved.world.bodies.at(body.id);
        ASSERT_NEAR(body.mass / before.mass, 1, 1e-7);
        ASSERT_NEAR(softeningOf(body, settings), softeningOf(before, saved.settings), 1e-7);
      }
    }
  }
}

TEST_F(Reopened, SolidsAreRefusedWithWhatTheFileLacks) {
  const Snapshot pile = run("pile", "bodies=9 steps=2");
  for (const char* path : {"p.csv", "p.tipsy"}) {
    writeSnapshot(path, pile);
    EXPECT_THAT(refusalToRun(path), testing::AllOf(HasSubstr("lacks their"), HasSubstr("walls")));
    EXPECT_EQ(readInputFile(path).world.count(), 9);
  }
  for (const char* flags : {"", "--steps 0", "--steps 0 --out q.hdf5", "--units si"})
    EXPECT_EQ(shell(std::string("$L run p.csv ") + flags).status, 2) << flags;
  EXPECT_FALSE(std::filesystem::exists("q.hdf5"));
}

// pynbody and yt multiply by dKpcUnit and dMsolUnit, and take the velocity unit that makes G 1.
TEST_F(Reopened, ATipsyFileHasItsUnitsInAParameterFile) {
  saveAYear("a.tipsy");
  const TipsyParameters parameters = findTipsyParameters("a.tipsy").value_or(TipsyParameters{});
  EXPECT_NEAR(parameters.number("dKpcUnit").value_or(0), 4.8481368e-9, 1e-16);
  EXPECT_NEAR(parameters.number("dMsolUnit").value_or(0), 1 / 39.476926, 1e-9);
  EXPECT_EQ(parameters.number("bComove"), 0);

  std::filesystem::remove("a.tipsy-info");
  const Snapshot later = run("a.tipsy", "until=2");
  EXPECT_EQ(nameOf(later.units), "au-year");
  EXPECT_NEAR(later.world.bodies[0].mass, 1, 1e-7);
  EXPECT_NEAR(length(later.world.bodies[1].position), 1, 1e-6);
}

TEST_F(Reopened, TipsyFilesOfAFolderShareOneParameterFile) {
  const Snapshot year = run("earth.csv", "units=au-year steps=0");
  for (const char* path : {"a-000000.tipsy", "a.tipsy", "b.tipsy"})
    EXPECT_THAT(writeSnapshot(path, year), testing::Not(testing::Contains(HasSubstr("pynbody"))));
  EXPECT_EQ(shell("ls *.param").out, "a.param\n");

  EXPECT_THAT(writeSnapshot("a.tipsy", run("earth.csv", "units=pc steps=0")),
              testing::Contains(HasSubstr("a folder of its own")));
  EXPECT_EQ(nameOf(load("b.tipsy").options.units), "au-year");
  // It does not apply to another program's file, and the user's own is not replaced.
  write("other.bin", readFile("b.tipsy"));
  EXPECT_FALSE(load("other.bin").options.units.physical());
  write("mine.param", "nSteps = 9\n");
  writeSnapshot("mine.tipsy", year);
  EXPECT_EQ(readFile("mine.param"), "nSteps = 9\n");
}

TEST_F(Reopened, ATipsyFileOfAFarSystemOrATightPairKeepsItsDigits) {
  Snapshot far = run("plummer", "bodies=100 steps=0");
  for (Body& body : far.world.bodies) body.position += Vec3d{5e7, 5e7, 5e7};
  writeSnapshot("far.tipsy", far);
  EXPECT_EQ(largestDistance(readInputFile("far.tipsy").world, far.world, &Body::position), 0);
  EXPECT_THAT(readFile("far.param"), HasSubstr("bDoublePos = 1"));

  Snapshot binary = run("plummer", "bodies=100 steps=0 softening=0");
  binary.world.bodies[1].position = binary.world.bodies[0].position + Vec3d{0, 1e-9, 0};
  writeSnapshot("far.tipsy", binary);
  EXPECT_EQ(largestDistance(readInputFile("far.tipsy").world, binary.world, &Body::position), 0);
}

TEST_F(Reopened, AComovingTipsyFileIsMadePhysical) {
  World world{.time = 0.25};
  for (const double side : {-1, 1})
    world.add({.mass = 1, .position = {side * 0.49, 0, 0}, .velocity = {0, side * 4, 0}});
  writeSnapshot("run.tipsy", {world});
  std::filesystem::rename("run.tipsy", "run.00100");
  write("cosmo.param", "achOutName = run\nbComove = 1 # yes\nbPeriodic = 1\ndHubble0 = 2\n");
  const World read = readInputFile("run.00100").world;
  // The pair straddles the box's face. With Omega0 = 1, H is H0 / a^1.5, and t is 2 / 3H.
  EXPECT_NEAR(read.bodies[0].position.x - read.bodies[1].position.x, 0.005, 1e-8);
  EXPECT_LT(length(read.bodies[0].velocity - Vec3d{16 * 0.0025, -1, 0}), 1e-6);
  EXPECT_NEAR(read.time, 2.0 / 48, 1e-8);
}

}  // namespace
}  // namespace lockstep::test
