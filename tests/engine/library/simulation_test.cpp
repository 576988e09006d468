// The public library, at its defaults, against closed forms.
#include <atomic>
#include <numbers>
#include <thread>

#include "lockstep/lockstep.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class Library : public OnBackend {
 protected:
  template <class Input>
  Simulation open(const Input& input, std::vector<Setting> settings = {}) {
    settings.push_back({"backend", GetParam()});
    return Simulation(input, settings);
  }

  Simulation plummer() { return open(std::string("plummer"), {{"bodies", 200}}); }

  // A light body on a circle of radius 1 and period 2π.
  static Scene orbit() {
    return {.pointMasses = {{.mass = 1, .name = "sun"},
                            {.position = {1, 0, 0}, .velocity = {0, 1, 0}}}};
  }

  static double distance(const Vector3& a, const Vector3& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  }
};

TEST_P(Library, AnOrbitCloses) {
  Simulation simulation = open(orbit());
  EXPECT_TRUE(simulation.runUntil(2 * std::numbers::pi));
  EXPECT_EQ(simulation.time(), 2 * std::numbers::pi);
  EXPECT_LT(distance(simulation.positions()[1], {1, 0, 0}), 1e-3);
  EXPECT_EQ(simulation.idOf("sun"), 0);
  EXPECT_THAT(simulation.takeNotes(), testing::Contains(HasSubstr("chose")));
  EXPECT_THAT(failureOf([&] { simulation.runUntil(1.0); }), HasSubstr("cannot be reached"));
  EXPECT_TRUE(simulation.step(2));
}

TEST_P(Library, ABallComesToRollAtFiveSevenths) {
  Simulation simulation = open(Scene{
      .solids =
          {{.shape = SphereShape{0.5}, .mass = 2, .position = {0, 0, 0.5}, .velocity = {1, 0, 0}}},
      .planes = {{}},
      .gravity = Vector3{0, 0, -9.81}});
  simulation.runUntil(0.5);
  EXPECT_NEAR(simulation.velocities()[0][0], 5.0 / 7, 1e-4);
  EXPECT_NEAR(simulation.angularVelocities()[0][1], 10.0 / 7, 1e-3);
  EXPECT_GT(simulation.orientations()[0].y, 0.1);
}

TEST_P(Library, ASolidAndAMasslessBodyOrbitAPointMass) {
  Scene scene{.pointMasses = {{.mass = 1}},
              .solids = {{.shape = BoxShape{{0.05, 0.05, 0.1}},
                          .mass = 1e-9,
                          .position = {1, 0, 0},
                          .velocity = {0, 1, 0}}}};
  scene.pointMasses.push_back({.position = {0, 0, 1}, .velocity = {1, 0, 0}});
  Simulation simulation = open(scene);
  simulation.runUntil(2 * std::numbers::pi);
  EXPECT_LT(distance(simulation.positions()[0], {1, 0, 0}), 1e-3);
  EXPECT_LT(distance(simulation.positions()[2], {0, 0, 1}), 1e-3);
  EXPECT_LT(std::abs(simulation.measure().energyError), 1e-6);
}

TEST_P(Library, APointMassFallsThroughAPlaneAndABall) {
  Simulation simulation =
      open(Scene{.pointMasses = {{.mass = 1, .position = {0, 0, 2}}},
                 .solids = {{.shape = SphereShape{0.5}, .mass = 1, .position = {0, 0, 0.5}}},
                 .planes = {{}},
                 .gravity = Vector3{0, 0, -10}},
           {{"G", 0}});
  simulation.runUntil(1.0);
  EXPECT_NEAR(simulation.positions()[1][2], -3, 1e-6);
  EXPECT_NEAR(simulation.positions()[0][2], 0.5, 1e-6);
}

TEST_P(Library, ASolidJoinsPointMasses) {
  Simulation simulation = open(orbit());
  simulation.runUntil(1.0);
  simulation.apply({.solids = {{.shape = SphereShape{0.01},
                                .mass = 1e-9,
                                .position = {0, 0, 1},
                                .velocity = {1, 0, 0}}}});
  simulation.runUntil(1 + 2 * std::numbers::pi);
  EXPECT_LT(distance(simulation.positions()[2], {0, 0, 1}), 1e-3);
  EXPECT_LT(distance(simulation.positions()[1], {std::cos(1), std::sin(1), 0}), 1e-3);
}

TEST_P(Library, AnEmptySceneIsFilledBodyByBody) {
  Simulation simulation = open(Scene{});
  for (const PointMass& body : orbit().pointMasses) simulation.apply({.pointMasses = {body}});
  simulation.runUntil(2 * std::numbers::pi);
  EXPECT_LT(distance(simulation.positions()[1], {1, 0, 0}), 1e-3);
}

TEST_P(Library, APileBesideAPlanetGetsAStepOfItsOwnScale) {
  const Simulation simulation = open(
      Scene{.pointMasses = {{.mass = 6e24}},
            .tables =
                "[[rubble]]\ncount = 100\nradius = 1000\ndensity = 1000\ncenter = [4e7, 0, 0]\n"},
      {{"units", "si"}});
  // The pile's own time of fall is about 4,000 s.
  EXPECT_THAT(std::get<double>(simulation.get("dt")),
              testing::AllOf(testing::Ge(1), testing::Le(100)));
}

TEST_P(Library, ATracerOrALaboratorysPointMassLeavesSolidsAtRest) {
  for (const double mass : {0, 1}) {
    Scene scene{.pointMasses = {{.mass = mass, .position = {5, 5, 5}}},
                .planes = {{}},
                .gravity = Vector3{0, 0, -9.81}};
    for (const double x : {0.0, 0.5})
      scene.solids.push_back({.shape = SphereShape{0.1}, .mass = 4, .position = {x, 0, 0.1}});
    Simulation simulation = open(scene);
    simulation.apply({.pointMasses = {{.mass = mass, .position = {4, 4, 4}}}});
    simulation.runUntil(0.2);
    EXPECT_NEAR(simulation.positions()[1][0], 0.5, 1e-9);
    EXPECT_THAT(simulation.takeNotes(), testing::Contains(HasSubstr("G = 0")));
  }
}

TEST_P(Library, ANewBodyHasItsOwnSoftening) {
  Simulation simulation = plummer();
  simulation.apply({.pointMasses = {{.mass = 1, .position = {100, 0, 0}, .softening = 1},
                                    {.position = {100.5, 0, 0}}}});
  EXPECT_NEAR(simulation.accelerations().back()[0], -0.5 / std::pow(1.25, 1.5), 1e-3);
  simulation.set({{"type-softening", "stars=0.1"}});
  EXPECT_THAT(failureOf([&] { simulation.apply({.pointMasses = {{.softening = 2}}}); }),
              HasSubstr("type-softening would override"));
}

TEST_P(Library, AClusterThatIsMovedFarAwayKeepsItsDigits) {
  Simulation simulation = plummer();
  Edit edit;
  for (Vector3 position : simulation.positions()) {
    position[0] += 1e5;
    edit.updates.push_back({.id = std::ssize(edit.updates), .position = position});
  }
  simulation.apply(edit);
  simulation.runUntil(1.0);
  EXPECT_LT(std::abs(simulation.measure().energyError), 1e-4);
}

TEST_P(Library, AStateWithAForceRepeatsItsBitsToo) {
  Simulation simulation = plummer();
  simulation.addForce([](const ForceInput& bodies, std::span<Vector3> accelerations) {
    for (std::size_t i = 0; i < accelerations.size(); ++i)
      accelerations[i][0] = bodies.time - bodies.velocities[i][0];
  });
  simulation.step(5);
  const State state = simulation.saveState();
  simulation.step(10);
  const std::vector<Vector3> positions = simulation.positions();
  simulation.restore(state);
  simulation.step(10);
  EXPECT_EQ(simulation.positions(), positions);
}

TEST(LibraryOnAnyBackend, TheAdaptiveIntegratorReturnsWhenTheForcesGo) {
  Simulation simulation("figure8");
  simulation.addForce([](const ForceInput& /*bodies*/, std::span<Vector3> /*accelerations*/) {});
  EXPECT_EQ(simulation.get("integrator"), SettingValue("leapfrog"));
  simulation.removeForces();
  EXPECT_EQ(simulation.get("integrator"), SettingValue("adaptive"));
}

TEST_P(Library, IdsOutlastOtherBodies) {
  Simulation simulation = plummer();
  const Vector3 last = simulation.positions().back();
  EXPECT_EQ(
      simulation.apply({.removals = {199, 3}, .pointMasses = {{.mass = 0.01, .position = last}}}),
      std::vector<BodyId>{200});
  simulation.apply(
      {.updates = {{.id = 200, .mass = 0.02}, {.id = 4, .velocity = Vector3{1, 2, 3}}}});
  EXPECT_EQ(simulation.ids()[3], 4);
  EXPECT_EQ(simulation.velocities()[3], (Vector3{1, 2, 3}));
  EXPECT_EQ(simulation.masses().back(), 0.02);
  EXPECT_EQ(simulation.bodyCount(), 199);
  simulation.step(10);
  EXPECT_LT(std::abs(simulation.measure().energyError), 1e-3);
}

TEST_P(Library, ABadEditOrSettingChangesNothing) {
  Simulation simulation = plummer();
  const std::vector<Vector3> before = simulation.positions();
  const auto refusal = [&](const Edit& edit) { return failureOf([&] { simulation.apply(edit); }); };
  EXPECT_THAT(refusal({.removals = {1, 777}}), HasSubstr("no body has the id 777"));
  EXPECT_THAT(refusal({.removals = {1, 1}}), HasSubstr("body 1 is removed twice"));
  EXPECT_THAT(refusal({.updates = {{.id = 1, .mass = -1}}}), HasSubstr("not negative"));
  EXPECT_THAT(refusal({.updates = {{.id = 1, .position = Vector3{NAN, 0, 0}}}}),
              HasSubstr("finite"));
  EXPECT_THAT(refusal({.updates = {{.id = 1, .orientation = Rotation{}}}}),
              HasSubstr("a point mass has no"));
  EXPECT_THAT(refusal({.removals = {1}, .solids = {{.shape = SphereShape{0}, .mass = 1}}}),
              HasSubstr("solid 0: its size"));
  EXPECT_THROW(simulation.set({{"theta", 0.1}, {"kernel", "nonesuch"}}), InputError);
  EXPECT_THAT(failureOf([&] {
                simulation.set({{"bodies", 5}});
              }),
              HasSubstr("cannot change during a run"));
  EXPECT_EQ(simulation.get("theta"), SettingValue(0.6));
  EXPECT_EQ(simulation.positions(), before);
  EXPECT_THAT(failureOf([&] {
                open(orbit(), {{"out", "a.csv"}});
              }),
              HasSubstr("out is for the program"));
}

TEST_P(Library, ARestoredStateRepeatsItsBits) {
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

// x″ = −x′ + cos t, from x = 0 and x′ = 100. The speed makes the back end compute in a moving
// frame.
TEST_P(Library, AForceOfTimeAndVelocityIsOfSecondOrder) {
  const auto errorAt = [&](double dt) {
    Simulation simulation =
        open(Scene{.pointMasses = {{.mass = 1, .velocity = {100, 0, 0}}}}, {{"dt", dt}});
    simulation.addForce([](const ForceInput& bodies, std::span<Vector3> accelerations) {
      accelerations[0][0] = std::cos(bodies.time) - bodies.velocities[0][0];
    });
    simulation.runUntil(2.0);
    const double exact = 99.5 * (1 - std::exp(-2)) + (std::sin(2) - std::cos(2) + 1) / 2;
    return std::abs(simulation.positions()[0][0] - exact);
  };
  EXPECT_LT(errorAt(0.02), 0.02);
  EXPECT_NEAR(errorAt(0.04) / errorAt(0.02), 4, 0.3);
}

TEST_P(Library, AForceStandsInForTheSun) {
  Simulation simulation = open(orbit());
  // Half the sun's mass is given back as a force.
  simulation.apply({.updates = {{.id = 0, .mass = 0.5}}});
  simulation.addForce([](const ForceInput& bodies, std::span<Vector3> accelerations) {
    const Vector3& x = bodies.positions[1];
    const double factor = -0.5 / std::pow(distance(x, {}), 3);
    accelerations[1] = {factor * x[0], factor * x[1], factor * x[2]};
  });
  simulation.runUntil(2 * std::numbers::pi);
  EXPECT_LT(distance(simulation.positions()[1], {1, 0, 0}), 1e-3);
}

TEST_P(Library, AForcePushesASolidPastItsFriction) {
  Simulation simulation =
      open(Scene{.solids = {{.shape = BoxShape{{1, 1, 0.1}}, .mass = 2, .position = {0, 0, 0.1}}},
                 .planes = {{}},
                 .gravity = Vector3{0, 0, -10}});
  simulation.addForce([](const ForceInput& /*bodies*/, std::span<Vector3> accelerations) {
    accelerations[0][0] = 7;
  });
  simulation.runUntil(1.0);
  EXPECT_NEAR(simulation.velocities()[0][0], 2, 1e-3);
  simulation.removeForces();
  simulation.runUntil(2.0);
  EXPECT_NEAR(simulation.positions()[0][0], 1.4, 1e-2);
}

TEST_P(Library, WhatAForceThrowsLeavesTheLastGoodStep) {
  Simulation simulation = plummer();
  const double dt = std::get<double>(simulation.get("dt"));
  simulation.addForce([&](const ForceInput& bodies, std::span<Vector3> /*accelerations*/) {
    if (bodies.time > 3.5 * dt) static_cast<void>(simulation.positions());
  });
  const State start = simulation.saveState();
  EXPECT_THAT(failureOf([&] { simulation.step(10); }),
              HasSubstr("a force must not use its simulation"));
  EXPECT_EQ(simulation.stepCount(), 3);
  const std::vector<Vector3> kept = simulation.positions();
  simulation.restore(start);
  simulation.step(3);
  EXPECT_EQ(simulation.positions(), kept);
}

TEST_P(Library, AWatcherSeesAndEditsBetweenSteps) {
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

TEST_P(Library, QueuedStepsHaveTheBitsOfOthersAndStopAtTheEnd) {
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

TEST_P(Library, ARequestStopsTheSteps) {
  Simulation simulation = plummer();
  std::atomic<bool> enough = false;
  simulation.watch(7, [&] { enough = simulation.stepCount() > 0; });
  EXPECT_FALSE(simulation.step(1000000, [&] { return enough.load(); }));
  EXPECT_LT(simulation.stepCount(), 100);
  EXPECT_TRUE(simulation.step());
}

TEST_P(Library, AFailedStepIsAStepError) {
  Simulation simulation = open(orbit());
  simulation.addForce([](const ForceInput& bodies, std::span<Vector3> accelerations) {
    accelerations[0][0] = bodies.time > 0 ? NAN : 0;
  });
  EXPECT_THROW(simulation.step(), StepError);
  EXPECT_EQ(simulation.stepCount(), 0);
}

TEST_P(Library, TwoRunSideBySide) {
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

TEST_P(Library, OnlyAGpuHasDeviceArrays) {
  const std::optional<DeviceArray> array = plummer().devicePositions();
  EXPECT_EQ(array.has_value(), GetParam() == "cuda");
  EXPECT_EQ(array.value_or(DeviceArray{.bodies = 200}).bodies, 200);
}

LOCKSTEP_ON_BOTH_BACKENDS(Library);

using LibraryFiles = InScratchFolder;

TEST_F(LibraryFiles, AnEditedSceneOfSolidsAndPointMassesGoesOnFromItsCheckpoint) {
  write("mixed.toml",
        "[[body]]\nmass = 50\nposition = [5, 0, 0]\nname = 'planet'\n"
        "[[rubble]]\ncount = 30\ncenter = [0, 0, 0]\nradius = 0.5\ndensity = 1\n");
  Simulation simulation("mixed.toml", {{"backend", "cpu"}});
  EXPECT_EQ(simulation.idOf("planet"), 30);
  simulation.step(20);
  simulation.apply({.removals = {4}, .pointMasses = {{.position = {0, 3, 0}}}});
  simulation.step(5);
  simulation.save("run.hdf5");
  simulation.step(20);
  Simulation resumed("run.hdf5", {{"backend", "cpu"}});
  resumed.step(20);
  EXPECT_EQ(resumed.ids(), simulation.ids());
  EXPECT_EQ(resumed.positions(), simulation.positions());
}

TEST_F(LibraryFiles, TheIdOfARemovedBodyIsNotGivenAgainAfterACheckpoint) {
  Simulation simulation("plummer", {{"backend", "cpu"}, {"bodies", 10}});
  simulation.apply({.removals = {9}});
  simulation.save("run.hdf5");
  EXPECT_EQ(Simulation("run.hdf5", {{"backend", "cpu"}}).apply({.pointMasses = {{}}}),
            std::vector<BodyId>{10});
}

TEST_F(LibraryFiles, SavingNeverReplacesAnInput) {
  write("bodies.csv", "mass,x,y,z,vx,vy,vz,remark\n1,0,0,0,0,0,0,mine\n");
  Simulation simulation("bodies.csv", {{"backend", "cpu"}});
  EXPECT_THAT(failureOf([&] { simulation.save("./bodies.csv"); }), HasSubstr("is an input"));
  EXPECT_THAT(failureOf([&] { simulation.save("bodies.txt"); }), HasSubstr("ends in .csv"));
}

}  // namespace
}  // namespace lockstep::test
