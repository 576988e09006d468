// A GPU that drives a display ends any launch that lasts seconds. These describe such a device.
#include "app/session/console.hpp"
#include "gpu/backend/cuda_platform.hpp"
#include "sim/constraints/contact_problem.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

Settings resolvedOn(bool hasWatchdog, const std::string& options, const Workload& workload) {
  const gpu::Device device{.multiprocessors = 2, .freeBytes = 1e10, .hasWatchdog = hasWatchdog};
  return gpu::makeCudaPlatform(device)->resolve(optionsFrom(parse(options)).settings, workload);
}

TEST(Watchdog, ALongLaunchThatCannotBeCutUpIsRefused) {
  for (const char* options : {"kernel=tiled sync=grid", "kernel=racy"}) {
    EXPECT_THAT(failureOf([&] { resolvedOn(true, options, {100'000}); }),
                HasSubstr("could trip the display's watchdog"));
    EXPECT_NO_THROW(resolvedOn(false, options, {100'000}));
    EXPECT_NO_THROW(resolvedOn(true, options, {1000}));
  }
}

TEST(Watchdog, AutoLeavesALongFrameInSeveralLaunches) {
  EXPECT_EQ(resolvedOn(false, "substeps=10000", {500}).sync, "grid");
  EXPECT_EQ(resolvedOn(true, "substeps=10000", {500}).sync, "graph");
}

TEST(Watchdog, OnlyThenIsAContactSolveTimed) {
  const Workload pile{.bodies = 1000, .rigid = true, .contacts = 3000};
  EXPECT_EQ(resolvedOn(true, "G=0", pile).limits.mostMs, 1000);
  EXPECT_EQ(resolvedOn(false, "G=0", pile).limits.mostMs, 0);
  EXPECT_EQ(resolvedOn(true, "G=0 check-every=100000", pile).limits.checkEvery, 20);
}

TEST(CudaWatchdog, ASolveOfAPosedProblemEndsLongBeforeItsCap) {
  gpu::Device device = gpu::findDevice(0);
  if (!device.unavailableReason.empty()) GTEST_SKIP() << device.unavailableReason;
  device.hasWatchdog = true;
  Platforms platforms;
  Engine pile(platforms, loadScene("pile", parse("backend=cpu"), platforms));
  const Settings settings =
      optionsFrom(parse("solver=sor tol=0 iterations=10000000 check-every=10000000")).settings;
  const SolverOutcome outcome = gpu::makeCudaPlatform(device)
                                    ->prepareSolve(pile.nextProblem(), settings)(settings.limits)
                                    .solution.outcome;
  EXPECT_TRUE(outcome.outOfTime);
  EXPECT_THAT(std::string(unconvergedHint(settings, outcome)), HasSubstr("ran out of time"));
}

TEST(CudaWatchdog, ForcesInSeveralLaunchesAreThoseOfOne) {
  const gpu::Device whole = gpu::findDevice(0);
  if (!whole.unavailableReason.empty()) GTEST_SKIP() << whole.unavailableReason;
  gpu::Device slow = whole;
  slow.singleToDoubleRate = 1000 * whole.multiprocessors;
  const World begin = makeCube(5000, 1);
  ASSERT_LT(10 * slow.interactionsPerLaunch(Precision::float64), 5000.0 * 5000);

  const auto stepOn = [&](const gpu::Device& device, const std::string& kernel) {
    const auto platform = gpu::makeCudaPlatform(device);
    const Settings settings =
        optionsFrom(parse("precision=double softening=0.02 kernel=" + kernel)).settings;
    const auto backend = platform->load(begin, platform->resolve(settings, workloadOf(begin)));
    backend->advance(2, 0);
    World world = begin;
    backend->download(world);
    return world;
  };
  for (const std::string kernel :
       {"naive", "tiled", "unrolled", "blocked", "symmetric", "tensor", "general"}) {
    const World sliced = stepOn(slow, kernel);
    EXPECT_FALSE(sameBits(sliced, begin)) << kernel;
    EXPECT_TRUE(sameBits(sliced, stepOn(whole, kernel))) << kernel;
  }
}

}  // namespace
}  // namespace lockstep::test
