#include "app/experiments/race_cures.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/reference.hpp"

namespace lockstep::test {
namespace {

class Race : public OnBackend {
 protected:
  Engine planets(const std::string& options) {
    return {platforms(), loadScene("planets", parse(options), platforms())};
  }

  static int differing(const Engine& simulation) {
    return simulation.difference().value_or(Difference{.bodies = -1}).bodies;
  }

  static LaunchFacts launchFacts(const Engine& simulation) {
    return simulation.backend()
        .kernelFacts()
        .value_or(KernelFacts{})
        .launch.value_or(LaunchFacts{});
  }
};

TEST_P(Race, ThePlanetsPartEveryTimeSinceTheirBlocksDoNotFit) {
  for (int attempt = 0; attempt < 10; ++attempt) {
    Engine simulation = planets("");
    EXPECT_GT(launchFacts(simulation).blocks, launchFacts(simulation).residentBlocks);
    EXPECT_EQ(differing(simulation), 0);
    advanced(simulation, 2);
    EXPECT_GT(differing(simulation), 0);
    EXPECT_GT(simulation.measureDiagnostics().forceError.value_or(ForceError{0}).overall, 1e-6);
  }
}

TEST_P(Race, EachCureLeavesNoDifferenceAndAllAgree) {
  std::vector<World> ends;
  for (const RaceSetup& cure : raceAndCures("cuda").subspan(1)) {
    Engine simulation = planets("substeps=3 kernel=" + std::string(cure.kernel) +
                                " sync=" + std::string(cure.sync));
    ends.push_back(advanced(simulation, 5));
    EXPECT_EQ(differing(simulation), 0) << cure.variant.name;
    EXPECT_TRUE(sameBits(ends.back(), ends.front())) << cure.variant.name;
  }
  Engine racing = planets("kernel=racy");
  EXPECT_FALSE(sameBits(advanced(racing, 5), ends.front()));
  racing.change({"kernel", "pingpong"});
  advanced(racing, 2);
  EXPECT_EQ(differing(racing), 0);
}

// So nothing but the order of the blocks makes it wrong.
TEST_P(Race, OneBlockCannotRace) {
  const std::string options = "softening=0.02 dt=0.01 block-size=256 substeps=3 kernel=";
  const World right = after(20, makeCube(250, 1), options + "tiled");
  for (const std::string& sync : variants(Axis::sync))
    EXPECT_TRUE(sameBits(after(20, makeCube(250, 1), options + "racy sync=" + sync), right))
        << sync;
}

TEST_P(Race, AutoNeverPicksIt) {
  for (const int bodies : {0, 1, 200, 1000, 8192, 1 << 20}) {
    for (const int blockSize : {0, 1, 32, 1024})
      EXPECT_NE(platform().resolve({{}, {.blockSize = blockSize}}, {bodies}).kernel, "racy");
  }
}

using BlockSize = Race;

TEST_P(BlockSize, EachOneIsRightOrRefusedWithItsReason) {
  for (const std::string& kernel : variants(Axis::kernel)) {
    for (const bool single : {true, false}) {
      Engine simulation = start(makeCube(1100, 1), "theta=0 softening=0.02 kernel=" + kernel +
                                                       (single ? "" : " precision=double"));
      for (const int size : {1, 24, 32, 96, 256, 512, 1024}) {
        SCOPED_TRACE(kernel + (single ? " single " : " double ") + std::to_string(size));
        const std::string failure = failureOf([&] {
          simulation.change({"block-size", std::to_string(size)});
        });
        if (simulation.plan().settings.blockSize != size) {
          EXPECT_TRUE(size % 32 != 0 || size > (kernel == "tensor" ? 32 : 256));
          EXPECT_THAT(failure, HasSubstr(kernel + " takes blocks of"));
          continue;
        }
        for (const char* sync : {runsInOneKernel(kernel) ? "grid" : "event", "graph"}) {
          simulation.change({"sync", sync});
          EXPECT_LT(forceError(advanced(simulation, 1), 1, 0.02, 7), single ? 1e-5 : 1e-12);
          if (kernel == "tree") continue;
          const LaunchFacts launch = launchFacts(simulation);
          EXPECT_EQ(launch.blockSize, size);
          EXPECT_LE(launch.registers * size, 65536);
          EXPECT_THAT(launch.occupancy, testing::AllOf(testing::Gt(0), testing::Le(1)));
          EXPECT_EQ(launch.sharedBytes == 0,
                    kernel == "roundtrip" || kernel == "naive" || kernel == "soa");
        }
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cuda, Race, testing::Values("cuda"));
INSTANTIATE_TEST_SUITE_P(Cuda, BlockSize, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
