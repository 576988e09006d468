#include <set>

#include "app/experiments/comparison.hpp"
#include "app/session/timing/timing_history.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

TEST(Statistics, QuantilesLieBetweenNeighbours) {
  EXPECT_EQ(median({9, 1, 2}), 2);
  EXPECT_EQ(median({9, 1, 2, 4}), 3);
  EXPECT_EQ(median({}), 0);
  EXPECT_DOUBLE_EQ(quantile({0, 100, 50}, 0.95), 95);
}

TEST(Statistics, TheWarmUpIsNotASample) {
  std::vector<double> times{500, 2, 4, 3};
  const Timing timing = sampleTimes({.budgetMs = 0}, [&] {
    const double ms = times.at(0);
    times.erase(times.begin());
    return ms;
  });
  EXPECT_EQ(timing.samples, 3);
  EXPECT_EQ(timing.medianMs, 3);
  EXPECT_DOUBLE_EQ(timing.spread, 2.0 / 3);
}

TEST(Statistics, FitsRecoverTheirLaws) {
  const std::vector<Point> cubic{{2, 40}, {10, 5000}, {100, 5e6}};
  EXPECT_NEAR(fitExponent(cubic).value_or(0), 3, 1e-12);
  EXPECT_FALSE(fitExponent(std::span(cubic).first(1)));
  const std::vector<Point> tenthSerial{{1, 1}, {2, 0.55}, {9, 0.2}};
  EXPECT_NEAR(fitSerialFraction(tenthSerial).value_or(0), 0.1, 1e-12);
  EXPECT_FALSE(fitSerialFraction(std::span(tenthSerial).first(1)));
}

TEST(Accuracy, ADifferenceCountsEveryBodyThatDiffersInAnyBit) {
  const World a = makeCube(5, 1);
  World b = a;
  b.bodies[1].position.x += 0.25;
  b.bodies[3].velocity.y = 1e-300;
  const Difference difference = differenceBetween(a, b);
  EXPECT_EQ(difference.bodies, 2);
  EXPECT_NEAR(difference.largest, 0.25, 1e-15);
  EXPECT_THAT(difference.distances, testing::ElementsAre(0, testing::Gt(0), 0, testing::Gt(0), 0));
}

TEST(Timeline, ADevicesSpansNeverOverlapAndTheHostsMayNest) {
  const auto span = [](Lane::Kind lane, double from, double to) {
    return FrameSpan{{{lane}, Stage::forces, "", from, to}, 0};
  };
  const std::vector<FrameSpan> spans =
      inOrder({span(Lane::stream, 1.9, 3), span(Lane::hostStepping, 1, 2), span(Lane::stream, 1, 2),
               span(Lane::hostStepping, 1, 5)});
  EXPECT_EQ(spans[0].endMs, 5);
  EXPECT_EQ(spans[1].beginMs, 1);
  EXPECT_EQ(spans[3].beginMs, 2);
}

class Scores : public testing::Test {
 protected:
  // Each frame's step is reported two frames late, as a GPU's is.
  void run(const std::string& option, const std::string& value, double stepMs, double frameMs) {
    simulation_.change({option, value});
    for (int frame = 0; frame < 21; ++frame) {
      late_.push_back({.frame = history_.nextFrame(), .steps = 1});
      late_.back().stages[Stage::forces] = frame == 0 ? 99 : frame > 18 ? 2 * stepMs : stepMs;
      history_.beginFrame(simulation_, "copy");
      history_.endFrame(frameMs);
      if (late_.size() < 3) continue;
      history_.credit({late_.front()});
      late_.pop_front();
    }
  }

  std::vector<Score> scores(double refreshMs) {
    history_.credit({late_.begin(), late_.end()});
    late_.clear();
    return history_.scoreboard().scores(refreshMs);
  }

  Platforms platforms_;
  Engine simulation_{platforms_, loadScene("cube", parse("backend=cpu bodies=20"), platforms_)};
  TimingHistory history_{Options{}};
  std::deque<TimeReport> late_;
};

TEST_F(Scores, LateTimesGoToTheConfigurationThatMadeThem) {
  run("kernel", "serial", 8, 10);
  run("kernel", "simd", 2, 5);
  std::vector<Score> rows = scores(0);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].label, "serial");
  EXPECT_EQ(rows[0].frames, 20);
  EXPECT_EQ(rows[0].stepMs, 8);
  EXPECT_EQ(rows[0].stepP95Ms, 16);
  EXPECT_EQ(rows[1].stepP95Ms, 4);
  EXPECT_EQ(rows[1].stepSpeedUp, 4);
  EXPECT_EQ(rows[1].frameSpeedUp, 2);
  EXPECT_EQ(history_.medianMsPerStep(history_.framesUnder(simulation_.plan(), 99)), 2);

  history_.scoreboard().pin(rows[1].configuration);
  run("kernel", "serial", 8, 10);
  run("threads", "1", 9, 10);
  rows = scores(0);
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].frames, 40);
  EXPECT_EQ(rows[0].stepSpeedUp, 0.25);
  EXPECT_EQ(rows[2].label, "serial, threads 1");

  history_.beginScene();
  EXPECT_EQ(history_.framesUnder(simulation_.plan(), 9), 0);
  EXPECT_EQ(history_.medianMsPerStep(), 0);
  history_.scoreboard().clear();
  EXPECT_TRUE(scores(0).empty());
}

TEST_F(Scores, LateTimesGoToTheFrameThatMadeThem) {
  for (const char* kernel : {"openmp", "simd"}) {
    simulation_.change({"kernel", kernel});
    history_.beginFrame(simulation_, "copy");
  }
  StageTimes times;
  times[Stage::forces] = 6;
  history_.credit({{noFrame, 1, times}, {0, 2, times}});
  ASSERT_EQ(history_.records().size(), 2);
  EXPECT_EQ(history_.scoreboard()[history_.records()[0].configuration]["kernel"], "openmp");
  EXPECT_EQ(history_.records()[0].stages[Stage::forces], 6);
  EXPECT_EQ(history_.records()[1].stages[Stage::forces], 0);
  EXPECT_EQ(history_.medianMsPerStep(), 3);
  EXPECT_EQ(history_.framesUnder(simulation_.plan(), 9), 1);
}

TEST_F(Scores, ARunWithoutGravityIsNotASpeedUp) {
  run("kernel", "simd", 8, 10);
  run("G", "0", 1, 10);
  EXPECT_EQ(scores(0).at(1).label, "no forces");
  EXPECT_FALSE(scores(0).at(1).stepSpeedUp);
}

TEST_F(Scores, VsyncIsFlaggedOnlyWhereItHidesADifference) {
  run("kernel", "serial", 8, 16.7);
  run("kernel", "simd", 2, 16.6);
  run("kernel", "openmp", 20, 23);
  run("vsync", "off", 2, 16.7);
  std::vector<bool> flags;
  for (const Score& score : scores(1e3 / 60)) flags.push_back(score.vsyncHidesDifference);
  EXPECT_THAT(flags, testing::ElementsAre(false, true, false, false));
  EXPECT_TRUE(scores(1e3 / 60)[0].heldByVsync);
  EXPECT_FALSE(scores(1e3 / 144)[1].heldByVsync);
}

class Instruments : public OnBackend {
 protected:
  ComparisonReport compare(Engine& simulation, const std::string& option) {
    Comparison comparison(platforms(), simulation, option);
    while (comparison.report().running) comparison.measureNext();
    return comparison.report();
  }
};

TEST_P(Instruments, MomentumAndForceErrorMatchIndependentSums) {
  World begin = makeCube(640, 1);
  Vec3d momentum{};
  for (Body& body : begin.bodies) {
    body.mass *= 1e30;
    body.velocity = Vec3d{1e3, -2e3, 3e3} + 1e3 * body.position;
    momentum += body.mass * body.velocity;
  }
  std::vector<std::string> reductions = variants(Axis::reduce);
  reductions.emplace_back(automatic);
  Engine simulation = start(begin, "G=1e-24 dt=1e-6 softening=0.05");
  const World world = advanced(simulation, 3);
  for (const std::string& reduction : reductions) {
    simulation.change({"reduce", reduction});
    const Diagnostics diagnostics = simulation.measureDiagnostics();
    EXPECT_LT(length(diagnostics.momentum - momentum), 1e-6 * length(momentum)) << reduction;
    EXPECT_NEAR(diagnostics.energy.kinetic / kineticEnergy(world), 1, 1e-6) << reduction;
    EXPECT_LT(simulation.readingsOf(diagnostics).momentumError, 1e-6) << reduction;
    // The probes are every tenth body. Their masses and softening are rounded, and these are not.
    const double expected = forceError(world, 1e-24, 0.05, 10);
    EXPECT_NEAR(diagnostics.forceError.value_or(ForceError{1}).overall, expected, 0.5 * expected)
        << reduction;
  }
}

TEST_P(Instruments, TheForceErrorShowsForcesThatAreWrong) {
  // So far from the others that their pull on it is too small for a float.
  World begin = makeCube(2, 1);
  begin.bodies[1].velocity = {1e17, 0, 0};
  Engine simulation = start(begin, "dt=1 softening=0.1");
  EXPECT_LT(simulation.measureDiagnostics().forceError.value_or(ForceError{1}).overall, 1e-6);
  advanced(simulation, 1);
  EXPECT_GT(simulation.measureDiagnostics().forceError.value_or(ForceError{0}).overall, 0.5);
}

TEST_P(Instruments, TheyChangeNoBitAndSeeForcesBesideContact) {
  World begin = makePile(40, 1);
  const std::string options = "G=1e-3 softening=0.01 dt=0.004 iterations=5 ";
  Engine simulation = start(begin, options);
  advanced(simulation, 2);
  EXPECT_LT(simulation.measureDiagnostics().forceError.value_or(ForceError{1}).overall, 1e-6);
  EXPECT_TRUE(sameBits(advanced(simulation, 2), after(4, begin, options + "instruments=off")));
}

TEST_P(Instruments, AFrameIsChargedForPublishingOnlyOnce) {
  Engine simulation = start(makeCube(10, 1), "softening=0.1");
  simulation.numberNextFrame(4);
  simulation.advanceFrame();
  const auto chargedFrames = [&] {
    simulation.backend().publishToHost({});
    std::set<std::int64_t> frames;
    for (const TimeReport& report : simulation.takeTimeReports()) {
      if (report.stages[Stage::publish] > 0) frames.insert(report.frame);
    }
    return frames;
  };
  EXPECT_THAT(chargedFrames(), testing::ElementsAre(4));
  EXPECT_THAT(chargedFrames(), testing::ElementsAre(noFrame));
}

TEST_P(Instruments, TwoSidesShowTheErrorsOfOneStep) {
  Engine simulation = start(makeCube(100, 1), "substeps=3 steps=10 versus=precision=single");
  while (!simulation.atEnd()) simulation.advanceFrame();
  const double error = simulation.measure().readings.energyError;
  EXPECT_NE(error, 0);
  EXPECT_EQ(simulation.comparedReadings().value_or(Readings{}).energyError, error);
  EXPECT_EQ(simulation.rival()->comparedReadings().value_or(Readings{}).energyError, error);
}

TEST_P(Instruments, ATwinStaysTheSameThroughSwitchesAndAShortLastStep) {
  const std::string options =
      "softening=0.05 dt=0.01 substeps=2 until=0.075 at=3:precision=double ";
  Engine simulation = start(makeCube(300, 1), options + "twin=on");
  const World end = advanced(simulation, 99);
  EXPECT_EQ(simulation.difference().value_or(Difference{.bodies = -1}).bodies, 0);
  EXPECT_TRUE(sameBits(end, after(99, makeCube(300, 1), options)));
  simulation.change({"twin", "off"});
  EXPECT_FALSE(simulation.difference());
}

TEST_P(Instruments, AComparisonChecksEveryValueAndLeavesTheRunAlone) {
  Engine simulation = start(makeCube(200, 1), "theta=0 softening=0.05 dt=1e-4");
  const World before = advanced(simulation, 2);
  const ComparisonReport kernels = compare(simulation, "kernel");
  EXPECT_EQ(kernels.rows.size(), platform().variants(Axis::kernel).size());
  for (const ComparisonReport::Row& row : kernels.rows) {
    EXPECT_TRUE(row.measured()) << row.value << row.unavailableReason;
    EXPECT_GT(row.timing.medianMs, 0) << row.value;
    EXPECT_THAT(row.error, testing::AllOf(testing::Gt(1e-9), testing::Lt(1e-5))) << row.value;
  }
  EXPECT_LT(compare(simulation, "precision").rows.at(1).error, 1e-12);
  EXPECT_TRUE(sameBits(simulation.currentWorld(), before));
  EXPECT_THAT(failureOf([&] { compare(simulation, "solver"); }), HasSubstr("no solver to compare"));

  Engine pile = start(makePile(20, 1), "dt=0.004 iterations=10 tol=0");
  const ComparisonReport solvers = compare(pile, "solver");
  EXPECT_EQ(solvers.errorOf, "residual");
  // jor and jor-sparse take the same iterates, and sor does better.
  EXPECT_NEAR(solvers.rows.at(0).error / solvers.rows.at(3).error, 1, 1e-2);
  EXPECT_LT(solvers.rows.at(1).error, solvers.rows.at(0).error);
}

LOCKSTEP_ON_BOTH_BACKENDS(Instruments);

}  // namespace
}  // namespace lockstep::test
