#include "sim/scene/particles/generators.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/reference.hpp"

namespace lockstep::test {
namespace {

class Softening : public OnBackend {
 protected:
  // Against the reference, under each kernel that takes the world. Returns the others' refusals.
  std::vector<std::string> checkEachKernel(const World& begin, const std::string& options) {
    std::vector<std::string> refusals;
    for (const std::string& kernel : variants(Axis::kernel)) {
      for (const auto& [precision, tolerance] : {std::pair{"single", 1e-5}, {"double", 1e-12}}) {
        SCOPED_TRACE(kernel + " " + precision + " " + options);
        const std::string failure = failureOf([&, name = precision, most = tolerance] {
          Engine simulation =
              start(begin, options + " G=2 theta=0 kernel=" + kernel + " precision=" + name);
          const World world = advanced(simulation, 1);
          const Settings& settings = simulation.plan().settings;
          const Diagnostics diagnostics = simulation.measureDiagnostics();
          EXPECT_LT(forceErrors(world, settings, 3).back(), 10 * most);
          EXPECT_NEAR(diagnostics.energy.potential / potentialEnergy(world, settings), 1, most);
          EXPECT_LT(diagnostics.forceError.value_or(ForceError{1}).overall, most);
        });
        if (failure != "nothing was thrown") refusals.push_back(failure);
      }
    }
    return refusals;
  }

  // On a GPU all but general and tree, in both precisions.
  auto refusalsOfSeveralLengths() {
    return testing::AllOf(
        testing::SizeIs(GetParam() == "cpu" ? 0 : 2 * (variants(Axis::kernel).size() - 2)),
        testing::Each(HasSubstr("general and tree take several")));
  }
};

TEST_P(Softening, EveryKernelHasTheSpline) {
  EXPECT_THAT(checkEachKernel(makeCube(131, 1), "softening-law=spline softening=0.2"),
              testing::IsEmpty());
  EXPECT_THAT(checkEachKernel(makeCube(67, 1), "softening-law=spline softening=0"),
              testing::IsEmpty());
}

TEST_P(Softening, TheSplineHasPlummersDepthAndIsNewtonianBeyondItsReach) {
  const auto pairAt = [&](double distance) {
    World world;
    world.add({.mass = 1});
    world.add({.mass = 1, .position = {distance, 0, 0}});
    return start(world, "precision=double softening-law=spline softening=0.5");
  };
  EXPECT_NEAR(pairAt(0).measureDiagnostics().energy.potential, -2, 1e-14);
  EXPECT_NEAR(pairAt(1.41).currentWorld().bodies[0].acceleration.x, 1 / (1.41 * 1.41), 1e-14);
  EXPECT_LT(pairAt(1).currentWorld().bodies[0].acceleration.x, 0.95);
}

TEST_P(Softening, APairTakesTheLargerOfItsOwnOrItsTypesLengths) {
  World world = makeCube(131, 2);
  for (Body& body : world.bodies) {
    body.type = static_cast<std::int8_t>(body.id % 3);
    if (body.id % 5 > 0) body.softening = 0.002 * static_cast<double>(body.id);
  }
  for (const std::string law : {"plummer", "spline"}) {
    EXPECT_THAT(
        checkEachKernel(
            world, "softening=0.05 own-softening=on type-softening=halo=0.3 softening-law=" + law),
        refusalsOfSeveralLengths());
  }
  EXPECT_EQ(start(world, "own-softening=on").plan().settings.kernel,
            GetParam() == "cpu" ? "simd" : "general");
  EXPECT_TRUE(
      sameBits(after(1, world, "softening=0.1"), after(1, makeCube(131, 2), "softening=0.1")));
}

TEST_P(Softening, OnlyTwoUnsoftenedBodiesMustBeApart) {
  World world;
  world.add({.mass = 1, .softening = 0});
  world.add({.mass = 1, .softening = 0.1});
  EXPECT_EQ(after(1, world, "own-softening=on").bodies[0].position, Vec3d{});
  world.add({.mass = 1, .softening = 0});
  EXPECT_THAT(failureOf([&] { after(1, world, "own-softening=on"); }),
              HasSubstr("bodies 0 and 2 are at the same point"));
}

TEST_P(Softening, TestParticlesFeelGravityAndExertNone) {
  World world = makeCube(200, 3);
  for (Body& body : world.bodies) body.mass = body.id % 9 == 4 ? body.mass : 0;
  EXPECT_THAT(checkEachKernel(world, "softening=0.01"), testing::IsEmpty());
  for (Body& body : world.bodies) body.mass = 0;
  for (const char* kernel : {"auto", "tree"})
    EXPECT_EQ(largestDistance(after(2, world, std::string("precision=double kernel=") + kernel),
                              world, &Body::position),
              0);
}

// Summing all pairs would take a CPU minutes, and counts as a million times the work.
TEST_P(Softening, AMillionTestParticlesCostInProportion) {
  World world = makeCube(1000009, 4);
  for (Body& body : world.bodies) body.mass = body.id % 111113 == 7 ? 0.1 : 0;
  Engine simulation = start(world, "softening=0.01");
  EXPECT_NE(simulation.plan().settings.kernel, treeKernel);
  EXPECT_LE(simulation.backend().kernelFacts().value_or(KernelFacts{HUGE_VAL}).flops,
            20 * 9 * 1000010.0);
  EXPECT_LT(forceErrors(advanced(simulation, 1), simulation.plan().settings, 1009).back(), 1e-4);
}

TEST_P(Softening, AKingModelHasItsKnownEnergiesUnderBothLaws) {
  const char* folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr) GTEST_SKIP() << "LOCKSTEP_TEST_DATA is not set";
  Engine simulation(platforms(), loadScene(std::string(folder) + "/bodies/king_soft.bin",
                                           parse("backend=" + GetParam()), platforms()));
  EXPECT_NEAR(simulation.measureDiagnostics().energy.potential, -64.84733, 3e-5);
  // The same number as a Plummer length, where Tipsy's spline reaches twice as far.
  simulation.change({"softening-law", "plummer"});
  simulation.change(
      {"softening", std::to_string(simulation.world().bodies[0].softening * splineSupport / 2)});
  EXPECT_NEAR(simulation.measureDiagnostics().energy.potential, -64.26188, 3e-5);
}

TEST_P(Softening, AKingModelEvolvesAsItDoesInPkdgrav) {
  const char* folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr) GTEST_SKIP() << "LOCKSTEP_TEST_DATA is not set";
  const Layer options = parse("kernel=tree dt=0.025 until=1 backend=" + GetParam());
  Engine simulation(platforms(),
                    loadScene(std::string(folder) + "/bodies/king_soft.bin", options, platforms()));
  // Under Plummer's law it would be 31.77.
  EXPECT_NEAR(kineticEnergy(advanced(simulation, 40)), 32.3036, 0.01);
}

LOCKSTEP_ON_BOTH_BACKENDS(Softening);

}  // namespace
}  // namespace lockstep::test
