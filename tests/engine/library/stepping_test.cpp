// Stepping, watching, stopping and rewinding a simulation through the public library.
#include <atomic>
#include <thread>

#include "tests/support/library.hpp"

namespace lockstep::test {
namespace {

using LibraryStepping = InLibrary;

TEST_P(LibraryStepping, ARestoredStateRepeatsItsBits) {
  for (const char* name : {"plummer", "drum"}) {
    Simulation simulation = open(std::string(name), {{"bodies", 100}, {"at", "8:dt=0.0005"}});
    simulation.step(5);
    const State state = simulation.saveState();
    simulation.step(10);
    const auto [positions, time] = std::pair(simulation.positions(), simulation.time());
    simulation.apply({.removals = {50}});
    simulation.set({{"precision", "double"}});
    simulation.step(3);
    simulation.restore(state);
    EXPECT_EQ(simulation.stepCount(), 5);
    simulation.step(10);
    EXPECT_EQ(simulation.positions(), positions) << name;
    EXPECT_EQ(simulation.time(), time);
  }
}

TEST_P(LibraryStepping, AWatcherSeesAndEditsBetweenSteps) {
  Simulation simulation = plummer();
  std::vector<std::int64_t> seen;
  simulation.watch(4, [&] {
    seen.push_back(simulation.stepCount());
    simulation.apply({.removals = {simulation.ids().back()}});
    EXPECT_THROW(simulation.step(), InputError);
  });
  simulation.step(5);
  simulation.step(4);
  EXPECT_THAT(seen, testing::ElementsAre(0, 4, 8));
  EXPECT_EQ(simulation.bodyCount(), 197);
}

TEST_P(LibraryStepping, QueuedStepsHaveTheBitsOfOthersAndStopAtTheEnd) {
  Simulation queued = open(std::string("plummer"), {{"bodies", 200}, {"steps", 5}});
  queued.queueSteps(3);
  queued.queueSteps(3);
  EXPECT_TRUE(queued.atEnd());
  EXPECT_EQ(queued.stepCount(), 5);
  queued.removeEnd();
  queued.queueSteps(2);
  Simulation stepped = plummer();
  stepped.step(7);
  EXPECT_EQ(queued.positions(), stepped.positions());

  queued.watch(1, [&] { queued.queueSteps(1); });
  EXPECT_THAT(failureOf([&] { queued.queueSteps(1); }), HasSubstr("in the middle of its steps"));
  EXPECT_THAT(failureOf([&] { queued.cueMotions(); }), HasSubstr("on_cue"));
}

TEST_P(LibraryStepping, ARequestStopsTheSteps) {
  Simulation simulation = plummer();
  std::atomic<bool> enough = false;
  simulation.watch(7, [&] { enough = simulation.stepCount() > 0; });
  EXPECT_FALSE(simulation.step(1000000, [&] { return enough.load(); }));
  EXPECT_LT(simulation.stepCount(), 100);
  EXPECT_TRUE(simulation.step());
}

TEST_P(LibraryStepping, AFailedStepIsAStepError) {
  Simulation simulation = open(orbit());
  simulation.addForce([](const ForceInput& bodies, std::span<Vector3> accelerations) {
    accelerations[0][0] = bodies.time > 0 ? NAN : 0;
  });
  EXPECT_THROW(simulation.step(), StepError);
  EXPECT_EQ(simulation.stepCount(), 0);
}

TEST_P(LibraryStepping, TwoRunSideBySide) {
  std::array<std::vector<Vector3>, 2> ends;
  {
    std::vector<std::jthread> threads;
    threads.reserve(ends.size());
    for (std::vector<Vector3>& end : ends) {
      threads.emplace_back([&] {
        Simulation simulation = plummer();
        simulation.step(200);
        end = simulation.positions();
      });
    }
  }
  EXPECT_EQ(ends[0], ends[1]);
}

TEST_P(LibraryStepping, OnlyAGpuHasDeviceArrays) {
  const std::optional<DeviceArray> array = plummer().devicePositions();
  EXPECT_EQ(array.has_value(), GetParam() == "cuda");
  EXPECT_EQ(array.value_or(DeviceArray{.bodies = 200}).bodies, 200);
}

LOCKSTEP_ON_BOTH_BACKENDS(LibraryStepping);

}  // namespace
}  // namespace lockstep::test
