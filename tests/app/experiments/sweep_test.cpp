// Sweeps, and the GPU's counters.
#include "app/experiments/sweep.hpp"

#include "app/experiments/kernel_profile.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using Sweeps = OnBackend;

TEST_P(Sweeps, GiveEachKernelACurveAndLeaveTheRunAlone) {
  const bool onGpu = GetParam() == "cuda";
  Engine simulation = start(makeCube(200, 1), "softening=0.05");
  const World before = simulation.currentWorld();
  Sweep sweep(platforms(), simulation, onGpu ? "block-size" : "threads");
  while (sweep.report().running) sweep.measureNext();
  ASSERT_EQ(sweep.report().curves.size(), variants(Axis::kernel).size());
  for (const auto& [name, samples] : sweep.report().curves) {
    ASSERT_FALSE(samples.empty()) << name;
    for (const SweepReport::Sample& sample : samples) EXPECT_FALSE(sample.wrong) << name;
  }
  EXPECT_TRUE(sameBits(before, simulation.currentWorld()));

  Sweep bodies(platforms(), simulation, "bodies");
  bodies.measureNext();
  EXPECT_EQ(bodies.report().curves.at(0).samples.at(0).bodies, 256);
  EXPECT_THAT(failureOf([&] { Sweep(platforms(), simulation, onGpu ? "threads" : "block-size"); }),
              HasSubstr("there is no sweep"));
}

LOCKSTEP_ON_BOTH_BACKENDS(Sweeps);

using GpuCounters = OnBackend;

TEST_P(GpuCounters, CountWhatTheKernelIsKnownToDo) {
  constexpr int count = 4096;
  const World world = makeCube(count, 1);
  const auto profileOf = [&](const std::string& options) {
    return profileKernel(start(world, "softening=0.05 " + options).plan(), world, 0);
  };
  const KernelProfile tiled = profileOf("kernel=tiled");
  if (!tiled.counters) GTEST_SKIP() << tiled.unavailableReason;
  EXPECT_NEAR(tiled.counters->activeLanes, 32, 0.1);
  // Thirteen for the pair, a load and the loop's own.
  EXPECT_NEAR(tiled.counters->instructions * 32 / count / count, 18, 3);
  const KernelProfile narrow = profileOf("kernel=tiled block-size=8");
  EXPECT_NEAR(narrow.counters.value().activeLanes, 8, 0.1);
  EXPECT_THAT(narrow.limit(), HasSubstr("Idle lanes"));
  for (const char* kernel : {"tree", "racy", "symmetric"})
    EXPECT_GT(profileOf(std::string("kernel=") + kernel).counters.value().instructions, 1e5)
        << kernel;
}

INSTANTIATE_TEST_SUITE_P(Cuda, GpuCounters, testing::Values("cuda"));

TEST(KernelLimits, SayWhenTheyAreOnlyComputed) {
  const KernelProfile withheld{
      .facts = KernelFacts{1, 1, LaunchFacts{.blocks = 8, .residentBlocks = 99}}};
  EXPECT_THAT(withheld.limit(), testing::StartsWith("Computed, not measured"));
}

}  // namespace
}  // namespace lockstep::test
