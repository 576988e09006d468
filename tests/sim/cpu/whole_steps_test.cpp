// The data race on CPU threads, and its cures.
#include "sim/scene/particles/generators.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using RaceOfThreads = OnBackend;

TEST_P(RaceOfThreads, IsWrongOnAnyNumberAndItsCuresAgreeInEveryBit) {
  World world = makePlummerSphere(600, 1);
  world.bodies[5].mass = 0;
  const auto run = [&](const std::string& options) {
    return after(4, world, "softening=0.05 " + options);
  };
  const World right = run("kernel=openmp");
  for (const std::string threads : {"threads=1", "threads=3"}) {
    EXPECT_TRUE(sameBits(run(threads + " kernel=pingpong"), right));
    const World raced = run(threads + " kernel=racy");
    EXPECT_FALSE(sameBits(raced, right));
    EXPECT_LT(largestDistance(raced, right, &Body::position), 1e-4);
  }
  EXPECT_THAT(failureOf([&] { run("kernel=racy integrator=adaptive"); }), HasSubstr("leapfrog"));
}

INSTANTIATE_TEST_SUITE_P(Cpu, RaceOfThreads, testing::Values("cpu"));

}  // namespace
}  // namespace lockstep::test
