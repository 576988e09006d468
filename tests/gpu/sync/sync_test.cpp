#include <set>

#include "sim/constraints/contact_problem.hpp"
#include "sim/constraints/sizing.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

using Sync = OnBackend;

TEST_P(Sync, EveryStrategyAndStreamCountGivesTheSameBits) {
  const World begin = makeCube(1300, 1);
  for (const std::string& kernel : variants(Axis::kernel)) {
    for (const char* precision : {"single", "double"}) {
      const std::string options =
          "softening=0.02 dt=0.01 kernel=" + kernel + " precision=" + precision;
      const World expected = after(7, begin, options + " sync=device streams=1");
      for (const std::string& sync : variants(Axis::sync)) {
        if (!runsInOneKernel(kernel) && sync == "grid") continue;
        for (const char* lanes : {" streams=1 substeps=1", " streams=3 substeps=3"}) {
          EXPECT_TRUE(sameBits(after(7, begin, options + " sync=" + sync + lanes), expected))
              << options << " " << sync << lanes;
        }
      }
    }
  }
}

// More blocks than the chip holds at once, and long enough for the energy sample to run beside
// them.
TEST_P(Sync, SwitchingStrategyLiveChangesNoBitOfALargeRun) {
  const World begin = makeCube(70001, 2);
  for (const char* kernel : {"unrolled", "blocked", "symmetric"}) {
    const std::string options = std::string("softening=0.02 dt=0.002 substeps=4 kernel=") + kernel;
    Engine simulation = start(begin, options);
    for (const std::string& sync : variants(Axis::sync)) {
      simulation.change({"sync", sync});
      advanced(simulation, 30);
    }
    EXPECT_TRUE(
        sameBits(simulation.currentWorld(), after(150, begin, options + " sync=device streams=1")))
        << kernel;
  }
}

TEST_P(Sync, ContactGivesTheSameBitsEvenWhenBuffersGrowUnderQueuedSteps) {
  // A cloud that implodes, so that contacts appear faster than the buffers allow for.
  World begin;
  for (const Body& body : makeCube(120, 5).bodies)
    begin.add({.mass = 1, .position = body.position, .velocity = -8.0 * body.position},
              {.shape = Shape<double>::sphere(0.1)});
  for (const std::string& solver : variants(Axis::solver)) {
    const std::string options = "dt=0.02 iterations=1 relaxation=0.01 solver=" + solver;
    const World expected = after(6, begin, options + " sync=device");
    Engine watched = start(begin, options);
    int most = 0;
    for (int step = 0; step < 6; ++step) {
      most = std::max(most, watched.nextProblem().count());
      advanced(watched, 1);
    }
    ASSERT_GT(most, contactCapacityFor(begin.count(), 0));
    for (const char* sync : {"stream", "event", "graph"}) {
      EXPECT_TRUE(sameBits(after(6, begin, options + " substeps=2 sync=" + sync), expected))
          << solver << " " << sync;
    }
  }
}

TEST_P(Sync, AFaultStopsTheStepsQueuedBehindIt) {
  World begin = makeCube(300, 1);
  begin.bodies[7].velocity = {5e33, 0, 0};  // overflows a float in the fourth step
  for (const char* kernel : {"symmetric", "tiled", "pingpong"}) {
    const std::string options = std::string("softening=0.1 dt=1e4 kernel=") + kernel;
    const World good = after(3, begin, options);
    for (const std::string& sync : variants(Axis::sync)) {
      // The fault falls on a frame's only, last and first step, and on an odd and an even one.
      for (const char* substeps : {"1", "2", "3", "5", "6"}) {
        SCOPED_TRACE(options + " " + sync + " " + substeps);
        Engine simulation = start(begin, options + " sync=" + sync + " substeps=" + substeps);
        EXPECT_THAT(failureOf([&] { advanced(simulation, 20); }),
                    HasSubstr("step 4 failed: the position of body 7"));
        EXPECT_TRUE(sameBits(simulation.currentWorld(), good));
      }
    }
  }
}

TEST_P(Sync, GridIsRefusedWithItsReasonAndTheRunGoesOn) {
  Engine stars = start(makeCube(50, 1), "softening=0.1 kernel=roundtrip");
  EXPECT_THAT(failureOf([&] {
                stars.change({"sync", "grid"});
              }),
              HasSubstr("roundtrip needs the host"));
  EXPECT_EQ(advanced(stars, 2).time, 0.002);
  EXPECT_THAT(failureOf([&] { start(makePile(20, 1), "sync=grid"); }),
              HasSubstr("finding contacts"));
}

TEST_P(Sync, TheEnergySampleIsOfTheStepThatAskedForIt) {
  for (const std::string& sync : variants(Axis::sync)) {
    Engine simulation = start(makeCube(3000, 1), "softening=0.05 dt=0.01 sync=" + sync);
    advanced(simulation, 5);
    const Energy expected = simulation.measureDiagnostics().energy;
    simulation.backend().sampleDiagnostics();
    advanced(simulation, 20);
    std::optional<Diagnostics> sample;
    while (!sample) sample = simulation.backend().takeDiagnostics();
    EXPECT_EQ(sample->energy.potential, expected.potential) << sync;
    EXPECT_EQ(sample->energy.kinetic, expected.kinetic) << sync;
  }
}

TEST_P(Sync, EachFrameIsTimedOnceInTheStagesThatItHas) {
  for (const std::string& sync : variants(Axis::sync)) {
    Engine simulation = start(makeCube(3000, 1), "softening=0.05 substeps=3 sync=" + sync);
    simulation.takeTimeReports();
    for (int frame = 0; frame < 5; ++frame) simulation.advanceFrame();
    simulation.finish();
    std::int64_t next = 0;
    for (const TimeReport& report : simulation.takeTimeReports()) {
      EXPECT_EQ(report.frame, next++) << sync;
      EXPECT_EQ(report.steps, 3) << sync;
      EXPECT_EQ(report.stages[Stage::fused] > 0, sync == "grid") << sync;
      EXPECT_EQ(report.stages[Stage::forces] > 0, sync != "grid") << sync;
      EXPECT_EQ(report.stages[Stage::wait] > 0, sync == "device" || sync == "stream") << sync;
    }
    EXPECT_EQ(next, 5) << sync;
  }
}

TEST_P(Sync, TheStateSurvivesATripThroughTheOtherBackEnd) {
  for (const World& begin : {makeCube(500, 1), makePile(60, 1)}) {
    const std::string options = "softening=0.05 dt=0.004 iterations=20 sync=graph";
    Engine simulation = start(begin, options);
    advanced(simulation, 5);
    simulation.change({"backend", "cpu"});
    EXPECT_EQ(simulation.plan().settings.sync, notUsed);
    simulation.change({"backend", "cuda"});
    EXPECT_TRUE(sameBits(advanced(simulation, 5), after(10, begin, options)));
  }
}

TEST_P(Sync, TheTimelineHasALaneForEachStreamOnTheHostsClock) {
  for (const std::string& sync : variants(Axis::sync)) {
    SCOPED_TRACE(sync);
    Engine simulation =
        start(makeCube(9000, 1), "softening=0.05 substeps=5 streams=3 sync=" + sync);
    advanced(simulation, 10);
    simulation.takeTimeReports();
    const double beginMs = hostClockMs();
    simulation.numberNextFrame(7);
    simulation.advanceFrame();
    simulation.finish();
    const double endMs = hostClockMs();

    std::set<int> forceLanes;
    int hostWaits = 0;
    for (const TimeReport& report : simulation.takeTimeReports()) {
      for (const Span& span : report.frame == 7 ? report.spans : std::vector<Span>{}) {
        // The clocks are matched to well within a millisecond.
        EXPECT_THAT(span.beginMs,
                    testing::AllOf(testing::Gt(beginMs - 1), testing::Le(span.endMs)));
        EXPECT_LT(span.endMs, endMs + 1);
        if (span.name == "symmetric") forceLanes.insert(span.lane.index);
        hostWaits += span.name == "wait for the GPU" ? 1 : 0;
      }
    }
    EXPECT_EQ(forceLanes.size(), sync == "grid" ? 1 : 3);
    EXPECT_EQ(hostWaits, tracedSteps * (sync == "device" ? 5 : sync == "stream" ? 2 : 0));
  }
}

INSTANTIATE_TEST_SUITE_P(Cuda, Sync, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
