#include "sim/core/machinery/wall_loads.hpp"
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

class RollingFriction : public WithScenes {
 protected:
  // A ball of radius 0.1 and mass 2 on the floor.
  static std::string ballWith(const std::string& world, const std::string& keys) {
    return world + floorPlane + "[[sphere]]\nposition = [0, 0, 0.1]\nradius = 0.1\nmass = 2\n" +
           keys;
  }
};
LOCKSTEP_ON_BOTH_BACKENDS(RollingFriction);

TEST_P(RollingFriction, ABallSlowsSteadilyAndThenStaysPut) {
  const std::string scene = ballWith(onEarth + std::string("rolling_friction = 0.02\n"),
                                     "velocity = [0.6, 0.8, 0]\nangular_velocity = [-8, 6, 0]\n");
  const double slowing = 5.0 / 7 * g * 0.02 / 0.1;
  underEverySolver([&](const std::string& solver) {
    Engine engine = open(scene, solver);
    EXPECT_NEAR(length(goOnFor(0.4, engine).bodies[0].velocity), 1 - 0.4 * slowing, 1e-4);
    const World stopped = goOnFor(0.4, engine);
    EXPECT_NEAR(stopped.bodies[0].position.y, 0.8 / (2 * slowing), 1e-4);
    EXPECT_LT(length(goOnFor(0.3, engine).bodies[0].position - stopped.bodies[0].position), 1e-7);
    const Readings errors = engine.measure().readings;
    EXPECT_LT(std::abs(errors.energyError), 1e-4);
    EXPECT_LT(errors.angularMomentumError, 1e-4);
  });
}

TEST_P(RollingFriction, ABallHoldsOnASlopeUpToItsLimit) {
  const auto onSlope = [](double slope) {
    return ballWith(
        fmt::format("[world]\ngravity = [{}, 0, -10]\nrolling_friction = 0.02\n", 10 * slope), "");
  };
  underEverySolver([&](const std::string& solver) {
    const World held = runFor(0.5, onSlope(0.19), solver);
    EXPECT_LT(std::abs(held.bodies[0].position.x), 1e-7);
    EXPECT_NEAR(held.contacts.at(0).torque.y, -2 * 1.9 * 0.1, 1e-4);
    EXPECT_NEAR(wallLoads(held)[0].torque.y, 2 * 1.9 * 0.1, 1e-4);
    EXPECT_NEAR(runFor(0.5, onSlope(0.3), solver).bodies[0].velocity.x, 0.5 * 5 / 7 * (3 - 2),
                1e-4);
  });
}

TEST_P(RollingFriction, ACoefficientInPlaceOfALengthIsPointedOut) {
  for (const double lever : {0.001, 0.1}) {
    const std::string scene = fmt::format(
        "world = {{ rolling_friction = {} }}\nsphere = [{{ radius = 0.005, mass = 1, position = "
        "[0, 0, 0] }}]",
        lever);
    EXPECT_THAT(
        loadScene(Scene{.tables = scene}, parse("backend=" + GetParam()), platforms()).notes,
        testing::Contains(HasSubstr("are lengths")).Times(lever > 0.005 ? 1 : 0));
  }
}

TEST_P(RollingFriction, ASpinningBallSlowsSteadily) {
  const std::string scene = ballWith(onEarth + std::string("spinning_friction = 0.004\n"),
                                     "angular_velocity = [0, 0, 5]\n");
  underEverySolver([&](const std::string& solver) {
    Engine engine = open(scene, solver);
    EXPECT_NEAR(goOnFor(0.3, engine).rigidBodies[0].angularVelocity.z,
                5 - 0.3 * 0.004 * g / (0.4 * 0.01), 1e-3);
    EXPECT_LT(length(goOnFor(0.3, engine).rigidBodies[0].angularVelocity), 1e-5);
  });
}

TEST_P(RollingFriction, ATurntableDragsABallRoundAndDoesTheWork) {
  Engine engine = open(onEarth + std::string("spinning_friction = 0.01\n") + floorPlane +
                       "motion = { angular_velocity = [0, 0, 3] }\n"
                       "[[sphere]]\nposition = [0, 0, 0.1]\nradius = 0.1\nmass = 2\n");
  EXPECT_NEAR(goOnFor(0.3, engine).rigidBodies[0].angularVelocity.z, 3, 1e-4);
  // Half of it becomes heat, as when any clutch closes.
  const Ledger ledger = engine.measureDiagnostics().ledger;
  EXPECT_NEAR(ledger.work, 0.4 * 2 * 0.01 * 9, 1e-5);
  EXPECT_NEAR(ledger.dissipation, ledger.work / 2, 1e-5);
}

TEST_P(RollingFriction, WhatRestsOnATurntableDoesNotWander) {
  const std::string table = std::string(floorPlane) + "motion = { angular_velocity = [0, 0, 3] }\n";
  const std::string flywheel =
      "[[box]]\nname = 'wheel'\nhalf_extents = [0.7, 0.7, 0.1]\nposition = [0, 0, -0.1]\n"
      "mass = 100\nangular_velocity = [0, 0, 3]\n"
      "[[joint]]\nkind = 'hinge'\nbodies = ['wheel']\nanchor = [0, 0, -0.1]\naxis = [0, 0, 1]\n";
  const std::string riding =
      "position = [0.5, 0, 0.02]\nvelocity = [0, 1.5, 0]\nangular_velocity = [0, 0, 3]\nmass = 1\n";
  for (const std::string& support : {table, flywheel}) {
    for (const char* body : {"[[box]]\nhalf_extents = [0.05, 0.05, 0.02]\n",
                             "rolling_friction = 0.02\n[[sphere]]\nradius = 0.02\n"}) {
      const World end =
          runFor(3, onEarth + std::string("friction = 0.8\n") + body + riding + support);
      const auto rider = std::ranges::min(end.bodies, {}, &Body::mass);
      EXPECT_NEAR(std::hypot(rider.position.x, rider.position.y), 0.5, 1e-4) << body << support;
    }
  }
}

TEST_P(RollingFriction, TheAngleOfReposeRisesWithIt) {
  const auto angleWith = [&](double rolling) {
    Engine engine = open(fmt::format(R"({}friction = 0.6
rolling_friction = {}
[[vessel]]
profile = [[0, 0], [0.16, 0], [0.16, 0.008]]
[[fill]]
count = 420
radius = [0.009, 0.011]
cylinder = {{ center = [0, 0, 0.2], radius = 0.075, half_length = 0.2 }}
[[outlet]]
plane = {{ point = [0, 0, -0.05], normal = [0, 0, 1] }}
[[measure]]
heap = {{ point = [0, 0, 0], radius = 0.16 }}
start = 1.1
)",
                                     onEarth, rolling),
                         "tol=1e-3 iterations=20");
    goOnFor(1.2, engine);
    return measured(engine, "heap", "angle");
  };
  const double without = angleWith(0);
  const double little = angleWith(0.001);
  EXPECT_GT(little, without + 2);
  EXPECT_GT(angleWith(0.004), little + 2);
}

}  // namespace
}  // namespace lockstep::test
