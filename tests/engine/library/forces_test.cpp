// Forces that a program adds through the public library.
#include <numbers>

#include "tests/support/library.hpp"

namespace lockstep::test {
namespace {

using LibraryForces = InLibrary;

TEST_P(LibraryForces, AStateWithAForceRepeatsItsBitsToo) {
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

// x″ = −x′ + cos t, from x = 0 and x′ = 100. The speed makes the back end compute in a moving
// frame.
TEST_P(LibraryForces, AForceOfTimeAndVelocityIsOfSecondOrder) {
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

TEST_P(LibraryForces, AForceStandsInForTheSun) {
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

TEST_P(LibraryForces, AForcePushesASolidPastItsFriction) {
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

TEST_P(LibraryForces, WhatAForceThrowsLeavesTheLastGoodStep) {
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

LOCKSTEP_ON_BOTH_BACKENDS(LibraryForces);

TEST(LibraryOnAnyBackend, TheAdaptiveIntegratorReturnsWhenTheForcesGo) {
  Simulation simulation("figure8");
  simulation.addForce([](const ForceInput& /*bodies*/, std::span<Vector3> /*accelerations*/) {});
  EXPECT_EQ(simulation.get("integrator"), SettingValue("leapfrog"));
  simulation.removeForces();
  EXPECT_EQ(simulation.get("integrator"), SettingValue("adaptive"));
}

}  // namespace
}  // namespace lockstep::test
