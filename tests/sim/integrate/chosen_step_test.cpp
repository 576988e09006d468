// A step that Lockstep chose is divided where the system comes to need shorter ones.
#include <unistd.h>

#include "tests/support/default_runs.hpp"

namespace lockstep::test {
namespace {

class ChosenStep : public OnBackend {
 protected:
  void TearDown() override { std::filesystem::remove(file_); }

  RunSpec chosen(World world, const std::string& options) {
    return withDefaults(platforms(), std::move(world), "backend=" + GetParam() + " " + options,
                        true);
  }

  // A cluster of 100 solar masses falls from 50 pc onto one body of 50,000.
  RunSpec plunge(int bodies, const std::string& options) {
    World world = placed(makePlummerSphere(bodies, 1),
                         {.offset = {50, 0, 0},
                          .velocity = {0, 0.3, 0},
                          .massScale = 100,
                          .gravityScale = gravitationalConstantIn(parseUnitSystem("pc"))});
    world.add({.mass = 5e4});
    for (Body& body : world.bodies) body.softening = 0.02;
    return chosen(world, "units=pc " + options);
  }

  std::string file_ = testing::TempDir() + "divided-" + std::to_string(getpid()) + ".hdf5";
};

TEST_P(ChosenStep, AClusterThatPlungesOntoAHeavyBodyKeepsItsEnergy) {
  const Finished run = finished(platforms(), plunge(200, "until=40 substeps=100"));
  EXPECT_EQ(run.settings.integrator, Integrator::leapfrog);
  EXPECT_LT(std::abs(run.last.readings.energyError), 1e-3);
  EXPECT_EQ(run.world.time, 40);
}

TEST_P(ChosenStep, PointsThatFallTogetherUnderLeapfrogKeepTheirEnergy) {
  for (const std::string& kernel : variants(Axis::kernel)) {
    const std::string options = "bodies=3 until=2.5 integrator=leapfrog backend=" + GetParam();
    const Finished run = finished(
        platforms(), loadScene("pythagorean", parse(options + " kernel=" + kernel), platforms()));
    EXPECT_LT(std::abs(run.last.readings.energyError), 1e-3) << kernel;
  }
}

TEST_P(ChosenStep, DividedStepsHaveTheSameBitsInAnyFramesAndThroughACheckpoint) {
  std::vector<std::string> ways{"substeps=1", "substeps=7"};
  for (const std::string& sync : variants(Axis::sync)) ways.push_back("substeps=7 sync=" + sync);
  std::optional<World> expected;
  for (const std::string& way : ways) {
    Engine first(platforms(), chosen(makeColdSphere(120, 1), "dt=0.05 step-tolerance=1e-3 " + way));
    ASSERT_GT(advanced(first, 21).subdivision.halvings, 0);
    writeSnapshot(file_, first.snapshot());
    Engine second(platforms(), loadScene(file_, {}, platforms()));
    if (!expected) expected = advanced(first, 20);
    EXPECT_TRUE(sameBits(advanced(second, 20), *expected)) << way;
  }
}

TEST_P(ChosenStep, ACrowdInEquilibriumTakesWholeSteps) {
  Engine simulation(platforms(), chosen(makePlummerSphere(3000, 1), ""));
  ASSERT_GT(simulation.options().settings.stepTolerance, 0);
  for (int step = 0; step < 20; ++step) ASSERT_EQ(advanced(simulation, 1).subdivision.halvings, 0);
}

TEST_P(ChosenStep, AStepThatIsGivenIsTakenAsItIs) {
  EXPECT_EQ(plunge(100, "dt=0.003").options.settings.stepTolerance, 0);
  Engine simulation(platforms(), plunge(100, ""));
  EXPECT_GT(simulation.options().settings.stepTolerance, 0);
  simulation.change({"dt", "0.003"});
  EXPECT_EQ(simulation.options().settings.stepTolerance, 0);
}

LOCKSTEP_ON_BOTH_BACKENDS(ChosenStep);

TEST_P(ChosenStep, PointsThatMeetHeadOnAreRefusedWithACureThatWorks) {
  const auto collapse = [&](const std::string& options) {
    Engine run(platforms(),
               loadScene("collapse", parse("bodies=64 softening=0 " + options), platforms()));
    const double start = run.measureDiagnostics().energy.total();
    advanced(run, 8);
    return std::abs(run.measureDiagnostics().energy.total() / start - 1);
  };
  EXPECT_THAT(failureOf([&] { collapse("integrator=leapfrog backend=" + GetParam()); }),
              HasSubstr("use integrator adaptive"));
  EXPECT_LT(collapse("integrator=adaptive"), 1e-6);
  EXPECT_LT(collapse("backend=" + GetParam()), 1e-6);
}

}  // namespace
}  // namespace lockstep::test
