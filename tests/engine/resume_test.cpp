// A run that is saved and taken up again must be the run that was never broken.
#include <unistd.h>

#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class Resuming : public OnBackend {
 protected:
  void TearDown() override { std::filesystem::remove(file_); }

  Engine open(const std::string& input, const std::string& options) {
    return {platforms(), loadScene(input, parse(options), platforms())};
  }

  Engine resumed(Engine& saved, const std::string& options = "") {
    writeSnapshot(file_, saved.snapshot());
    return open(file_, options);
  }

  void expectUnbroken(const std::string& scene, const std::string& options, int before, int after) {
    SCOPED_TRACE(scene + " " + options);
    Engine first = open(scene, "backend=" + GetParam() + " " + options);
    advanced(first, before);
    Engine second = resumed(first);
    EXPECT_TRUE(sameBits(advanced(first, after), advanced(second, after)));
    EXPECT_EQ(second.step(), after);
    EXPECT_EQ(second.totalSteps(), before + after);
    EXPECT_EQ(second.time(), first.time());
    EXPECT_EQ(second.measure().readings.energyError, first.measure().readings.energyError);
    EXPECT_EQ(second.contactReport().solver.residual, first.contactReport().solver.residual);
  }

 private:
  std::string file_ = testing::TempDir() + "resumed-" + std::to_string(getpid()) + ".hdf5";
};

TEST_P(Resuming, PointMassesGoOnWithTheSameBits) {
  // The cube shrinks by more than half, so the back end would pick other units if it were not told.
  for (const std::string& kernel : variants(Axis::kernel)) {
    for (const char* numbers : {"single", "double", "single integrator=euler"})
      expectUnbroken("cube", "bodies=150 dt=0.013 kernel=" + kernel + " precision=" + numbers, 70,
                     30);
  }
  expectUnbroken("galaxies", "bodies=200 softening-law=spline type-softening=halo=0.5", 20, 20);
  if (GetParam() == "cpu") expectUnbroken("cube", "bodies=8 dt=0.07 integrator=adaptive", 10, 10);
}

TEST_P(Resuming, StarsPlanetsAndPotentialsGoOnWithTheSameBits) {
  expectUnbroken("plummer", "bodies=80 softening=0 escape-radius=4 dt=0.03", 40, 30);
  expectUnbroken("plummer", "bodies=300 kernel=tree integrator=block", 3, 3);
  expectUnbroken("kirkwood", "bodies=40", 30, 30);
  expectUnbroken("solar", "bodies=20 integrator=wisdom-holman relativity=on", 30, 30);
  expectUnbroken("planetesimals", "bodies=80", 300, 300);
  expectUnbroken("stream", "bodies=100", 20, 20);
}

TEST_P(Resuming, SolidsGoOnWithTheSameBits) {
  for (const std::string& solver : variants(Axis::solver))
    expectUnbroken("pile", "bodies=30 iterations=10 solver=" + solver, 10, 10);
  for (const char* precision : {"precision=single", "precision=double"}) {
    const std::string options = std::string("iterations=10 ") + precision;
    expectUnbroken("drum", options + " bodies=40", 60, 30);
    expectUnbroken("hourglass", options + " bodies=40 at=10:event=turn", 30, 30);
    expectUnbroken("pyramid", options, 10, 10);
    expectUnbroken("rubble", options + " bodies=60", 20, 20);
  }
}

TEST_P(Resuming, ChangesThatAreStillToComeKeepTheirSteps) {
  expectUnbroken("plummer",
                 "bodies=50 substeps=4 at=3:dt=0.007 at=10:softening=0.1 at=15:precision=double",
                 10, 10);
}

TEST_P(Resuming, AutoStaysAutoAndOutputsAreNotSaved) {
  Engine first = open("plummer", "bodies=50 units=gadget G=2 cells=on threads=1 steps=3 out=a.csv");
  advanced(first, 3);
  const Options options = resumed(first).options();
  EXPECT_EQ(options.backend, automatic);
  EXPECT_EQ(options.settings.kernel, automatic);
  EXPECT_EQ(nameOf(options.units), "gadget");
  EXPECT_EQ(options.settings.gravitationalConstant, 2);
  EXPECT_TRUE(options.cells);
  EXPECT_EQ(options.settings.threads, 0);
  EXPECT_TRUE(options.out.empty() && !options.steps);
}

TEST_P(Resuming, AnotherStepKeepsTheTimeAndAnotherLawCountsTheEnergyAnew) {
  Engine first = open("plummer", "bodies=50 dt=0.125 softening=0.1 backend=" + GetParam());
  advanced(first, 8);
  const double error = first.measure().readings.energyError;
  ASSERT_NE(error, 0);
  Engine faster = resumed(first, "dt=0.5 softening=0.1");
  EXPECT_EQ(faster.measure().readings.energyError, error);
  advanced(faster, 2);
  EXPECT_EQ(faster.time(), 2);
  EXPECT_EQ(resumed(first, "G=2").measure().readings.energyError, 0);
}

LOCKSTEP_ON_BOTH_BACKENDS(Resuming);

}  // namespace
}  // namespace lockstep::test
