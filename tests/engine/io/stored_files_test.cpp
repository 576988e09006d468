// What release 0.1.0 wrote must open whole. The runs' figures are those that it gave.
#include "tests/support/stored_files.hpp"

#include <nlohmann/json.hpp>

#include "app/bench/report/files.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/hdf5/hdf5.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class StoredFiles : public InScratchFolder {
 protected:
  static std::string path(const std::string& name) { return storedFile("0.1.0/" + name); }
  Engine open(const std::string& name, const std::string& options = "") {
    return {platforms_, loadScene(path(name), parse(options), platforms_)};
  }

  // Writes what was read, and compares every dataset that the release wrote with the new one.
  // A rope is now a joint, so its two columns of the walls and its contact, the last, have moved.
  void expectEveryValueKept(const std::string& name, const std::vector<std::string>& types) {
    const InputFile read = readInputFile(path(name));
    EXPECT_THAT(read.warnings, testing::IsEmpty());
    ASSERT_TRUE(read.progress);
    writeSnapshot("again.hdf5", {.world = read.world,
                                 .options = read.options,
                                 .progress = read.progress.value_or(RunProgress{})});
    const Hdf5Reader before(path(name));
    const Hdf5Reader after("again.hdf5");
    std::vector<std::string> groups{"/Lockstep"};
    for (const std::string& type : types) groups.push_back("/PartType" + type);
    int compared = 0;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      for (const std::string& member : before.members(groups[i])) {
        const std::string dataset = groups[i] + "/" + member;
        if (before.isGroup(dataset)) {
          groups.push_back(dataset);
        } else if (member == "options" || member == "name") {
          EXPECT_EQ(after.texts(dataset), before.texts(dataset)) << dataset;
        } else if (dataset != "/Lockstep/walls/body" && dataset != "/Lockstep/walls/length") {
          std::vector<double> expected = before.numbers(dataset);
          if (groups[i] == "/Lockstep/contacts") {
            const std::size_t rows = before.numbers(groups[i] + "/body").size();
            expected.resize(expected.size() / rows * (rows - read.world.joints.size()));
          }
          EXPECT_EQ(after.numbers(dataset), expected) << dataset;
          ++compared;
        }
      }
    }
    EXPECT_GE(compared, 21);
    EXPECT_EQ(after.number("/Header", "Time"), before.number("/Header", "Time"));

    const Engine resumed = open(name);
    for (const Assignment& option : read.options) {
      if (option.name() == "at") continue;
      EXPECT_EQ(resumed.options().text(option.name()), option.text()) << option.name();
    }
  }

  Platforms platforms_;
};

TEST_F(StoredFiles, ACheckpointOfStarsGoesOn) {
  expectEveryValueKept("stars.hdf5", {"1", "2"});
  Engine run = open("stars.hdf5");
  const World world = advanced(run, 4);
  EXPECT_EQ(run.totalSteps(), 10);
  EXPECT_EQ(run.time(), 0.1);
  EXPECT_EQ(run.options().settings.theta, 0.5);
  EXPECT_LT(length(world.bodies[1].position - Vec3d{-2.3938372, -0.9667184, -0.0971156}), 1e-5);
  EXPECT_NEAR(kineticEnergy(world), 2.6982723, 1e-5);
  EXPECT_LT(std::abs(run.readingsOf(run.measureDiagnostics()).energyError), 1e-5);
}

TEST_F(StoredFiles, AnAdaptiveCheckpointGoesOn) {
  expectEveryValueKept("planets.hdf5", {"5"});
  Engine run = open("planets.hdf5");
  const World world = advanced(run, 4);
  EXPECT_EQ(run.time(), 0.045);
  EXPECT_EQ(world.names.at(3), "Earth");
  EXPECT_LT(length(world.bodies[1].position -
                   Vec3d{0.22353299174949898, -0.3701253067269341, -0.050752038548754194}),
            1e-13);
  EXPECT_LT(std::abs(run.readingsOf(run.measureDiagnostics()).energyError), 1e-13);
}

TEST_F(StoredFiles, ACheckpointOfSolidsGoesOnAsItsSceneDoes) {
  expectEveryValueKept("solids.hdf5", {"5"});
  Engine resumed = open("solids.hdf5");
  EXPECT_EQ(resumed.world().contacts.size(), 5);
  const Hdf5Reader stored(path("solids.hdf5"));
  const Joint rope = resumed.world().joints.at(0);
  EXPECT_EQ(rope.body, stored.numbers("/Lockstep/walls/body").at(rope.wall));
  EXPECT_EQ(rope.highest, stored.numbers("/Lockstep/walls/length").at(rope.wall));
  EXPECT_EQ(rope.state.force.z, stored.numbers("/Lockstep/contacts/force").back());
  Engine scene = open("solids.toml", "backend=cpu");
  for (const World& world : {advanced(resumed, 4), advanced(scene, 14)}) {
    EXPECT_EQ(world.time, 0.028);
    ASSERT_EQ(world.count(), 4);
    EXPECT_DOUBLE_EQ(world.bodies[0].mass, 8.18123086872342);
    EXPECT_NEAR(world.bodies[0].position.z, 0.65625, 1e-5);
    // The belt drags the box at 0.4 g, and the rope swings the capsule.
    EXPECT_NEAR(world.bodies[1].velocity.x, 0.109872, 1e-4);
    EXPECT_NEAR(world.bodies[2].position.y, 0.0139816, 1e-4);
    EXPECT_EQ(world.bodies[3].position, (Vec3d{0, 3, 1}));
    EXPECT_EQ(world.walls.at(1).name, "cup");
    EXPECT_EQ(world.walls.at(1).motion.frequency, 0.5);
    EXPECT_EQ(world.materialPairs.at(0).surface.friction, 0.7);
    EXPECT_TRUE(hasCuedMotion(world));
  }
}

TEST_F(StoredFiles, ASavedSceneHasItsOptions) {
  const Engine run = open("saved.toml", "backend=cpu");
  for (const Assignment& option :
       parse("bodies=20 dt=0.01 color=speed dark-matter=off camera=30,20,5"))
    EXPECT_EQ(run.options().text(option.name()), option.text());
  EXPECT_EQ(run.world().count(), 20);
  EXPECT_EQ(run.options().steps, 1);
  EXPECT_EQ(run.options().schedule[0].text(), "5:dt=0.02");
}

TEST_F(StoredFiles, ATableHasTheBodiesOfItsCheckpoint) {
  World saved = readInputFile(path("planets.hdf5")).world;
  for (Body& body : saved.bodies) body.acceleration = {};
  EXPECT_TRUE(sameBits(readInputFile(path("planets.csv")).world, saved));
}

TEST_F(StoredFiles, AContactProblemHasItsSolution) {
  const FclibFile file = readFclib(path("problem.hdf5"));
  EXPECT_EQ(file.title, "solids, step 11");
  EXPECT_THAT(file.problem.friction,
              testing::ElementsAre(testing::DoubleNear(0.7, 1e-7), 0, 0.4F, 0.4F, 0.4F, 0.4F));
  ASSERT_EQ(shell("$L solve " + path("problem.hdf5") + " --out r.csv").status, 0);
  // The sphere's weight for one step.
  EXPECT_NEAR(std::stod(shell("sed -n 2p r.csv").out), 0.160515757, 1e-7);
}

TEST_F(StoredFiles, BenchmarkResultsAreComparedWith) {
  const Outcome outcome = shell(
      "$L bench gravity --quick --backend cpu --bodies 64 --kernel simd --out now.json "
      "--against " +
      path("bench.json"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto row = nlohmann::json::parse(readFile("now.json")).at("results").at(0);
  EXPECT_EQ(row.at("earlier_ms"), 0.018630527499917664);
  EXPECT_THAT(bench::EarlierResults(path("bench.json")).describe({}),
              HasSubstr("--kernel simd --out bench.json"));
}

// Other programs read a trace, so a new one must say all that the release's says.
TEST_F(StoredFiles, ATraceKeepsItsKeys) {
  const auto keysOf = [](const std::string& file) {
    const auto trace = nlohmann::json::parse(readFile(file));
    std::set<std::string> keys{trace.at("displayTimeUnit").dump()};
    for (const auto& item : trace.at("otherData").items())
      keys.insert(item.key() + item.value().dump());
    for (const auto& event : trace.at("traceEvents")) {
      for (const auto& item : event.items()) keys.insert(event.at("name").dump() + item.key());
    }
    return keys;
  };
  ASSERT_EQ(shell("$L run " + path("stars.hdf5") + " --steps 6 --trace now.json").status, 0);
  EXPECT_THAT(keysOf("now.json"), testing::IsSupersetOf(keysOf(path("trace.json"))));
}

}  // namespace
}  // namespace lockstep::test
