#include <numbers>

#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

class Joints : public WithScenes {
 protected:
  static constexpr const char* bar =
      "[[box]]\nname = 'bar'\nposition = [0, 0, -0.5]\nhalf_extents = [0.05, 0.02, 0.5]\nmass = "
      "3\n";
  // About its upper end.
  static constexpr double barInertia = 3 * (0.05 * 0.05 + 0.5 * 0.5) / 3 + 3 * 0.25;

  static std::string hingedBar(const std::string& barKeys, const std::string& jointKeys = "") {
    return bar + barKeys +
           "[[joint]]\nkind = 'hinge'\nbodies = ['bar']\nanchor = [0, 0, 0]\naxis = [0, 1, 0]\n" +
           jointKeys;
  }
  static std::string swinging(double rate) {
    return fmt::format("angular_velocity = [0, {}, 0]\nvelocity = [{}, 0, 0]\n", rate, -rate / 2);
  }

  // It starts level, and falls.
  static std::string chainOf(int links, const std::string& kind) {
    return fmt::format(R"({}[[capsule]]
name = "link"
position = [0.05, 0, 0]
rotation = [0, 90, 0]
radius = 0.01
half_length = 0.04
mass = 0.1
line = {{ count = {}, step = [0.1, 0, 0] }}
[[joint]]
{}
bodies = ["link"]
anchor = [0, 0, 0]
[[joint]]
{}
bodies = ["link"]
chain = true
)",
                       onEarth, links, kind, kind);
  }
};
LOCKSTEP_ON_BOTH_BACKENDS(Joints);

TEST_P(Joints, ABodyOnAHingeSwingsWithItsPeriod) {
  const double omega = std::sqrt(3 * g * 0.5 / barInertia);
  const double amplitude = 0.02;
  const double period = 2 * std::numbers::pi / omega * (1 + amplitude * amplitude / 16);
  underEverySolver([&](const std::string& solver) {
    const World end = runFor(1.6, onEarth + hingedBar(swinging(amplitude * omega)), solver);
    EXPECT_NEAR(end.joints[0].state.coordinate,
                amplitude * std::sin(2 * std::numbers::pi * 1.6 / period), 1e-4 * amplitude);
    EXPECT_NEAR(end.joints[0].state.force.z, 3 * g, 0.02);
    EXPECT_LT(largestJointError(end), 2e-5);
  });
}

// Its lever arm is a hundred times its radius, which couples a hinge's five equations very tightly.
TEST_P(Joints, ASmallBobOnALongArmNeedsNoMoreIterations) {
  const std::string scene = onEarth + std::string(R"([[sphere]]
position = [0.3, 0.4, -0.2]
radius = 0.005
mass = 1
[[joint]]
kind = "hinge"
bodies = [0]
anchor = [0, 0, 0]
axis = [-0.8, 0.6, 0]
)");
  underEverySolver([&](const std::string& solver) {
    Engine engine = open(scene, solver);
    const World end = goOnFor(0.3, engine);
    EXPECT_EQ(engine.contactReport().unconvergedSteps, 0);
    EXPECT_LT(largestJointError(end), 2e-5);
    EXPECT_NEAR(kineticEnergy(end), g * (-0.2 - end.bodies[0].position.z), 1e-5);
  });
}

TEST_P(Joints, APendulumThatGoesOverTheTopKeepsItsEnergyAndCountsItsTurns) {
  Engine engine = open(onEarth + hingedBar(swinging(9)));
  const double before = engine.measureDiagnostics().energy.total();
  const World end = goOnFor(10, engine);
  EXPECT_NEAR(engine.measureDiagnostics().energy.total(), before, 1e-4 * barInertia * 81 / 2);
  EXPECT_GT(end.joints[0].state.coordinate, 60);
  EXPECT_LT(largestJointError(end), 2e-5);
}

TEST_P(Joints, AFallingChainHoldsTogetherAndGainsNoEnergy) {
  for (const char* kind : {"kind = 'ball'", "kind = 'hinge'\naxis = [0, 1, 0]"}) {
    underEverySolver([&](const std::string& solver) {
      Engine engine = open(chainOf(6, kind), solver);
      for (int look = 0; look < 5; ++look) {
        EXPECT_LT(largestJointError(goOnFor(0.15, engine)), 1e-3) << kind;
        EXPECT_NEAR(engine.measureDiagnostics().energy.total(), 0, 0.005 * 0.6 * g * 0.3) << kind;
      }
    });
  }
}

TEST_P(Joints, TwoBodiesThatAreFixedTogetherTumbleAsOneCompound) {
  const std::string first = "position = [0.2, 0, 0], half_extents = [0.1, 0.2, 0.05]";
  const std::string second = "position = [-0.2, 0, 0], half_extents = [0.2, 0.05, 0.1]";
  const World whole = runFor(1, fmt::format(R"([[compound]]
parts = [{{ {} }}, {{ {} }}]
mass = 2
angular_velocity = [1, 3, 2]
)",
                                            first, second));
  const World joined = runFor(1, fmt::format(R"(box = [
  {{ {}, mass = 1, angular_velocity = [1, 3, 2], velocity = [0, 0.4, -0.6] }},
  {{ {}, mass = 1, angular_velocity = [1, 3, 2], velocity = [0, -0.4, 0.6] }}]
[[joint]]
kind = "fixed"
bodies = [0, 1]
)",
                                             first, second));
  EXPECT_LT(length(joined.bodies[0].position -
                   rotated(Vec3d{0.2, 0, 0}, whole.rigidBodies[0].orientation)),
            1e-5);
  EXPECT_LT(length(joined.rigidBodies[1].angularVelocity - whole.rigidBodies[0].angularVelocity),
            1e-4);
}

TEST_P(Joints, AnUnbalancedRotorKeepsItsSpeed) {
  for (const double speed : {10.0, 100.0}) {
    const World end = runFor(2, fmt::format(R"([[box]]
half_extents = [0.2, 0.05, 0.02]
position = [0, 0, 0]
rotation = [0, 30, 0]
angular_velocity = [0, 0, {}]
mass = 1
[[joint]]
kind = "hinge"
bodies = [0]
axis = [0, 0, 1]
)",
                                            speed));
    EXPECT_NEAR(end.rigidBodies[0].angularVelocity.z, speed, 0.002 * speed);
  }
}

// None of its principal planes holds the hinge's axis.
TEST_P(Joints, ASkewRotorKeepsItsSpeedEitherWayAndItsMotorItsPhase) {
  const auto rotor = [](double speed) {
    return fmt::format(
        "[[box]]\nposition = [0, 0, 0]\nhalf_extents = [0.15, 0.03, 0.02]\nmass = 2\n"
        "rotation = [20, 30, 10]\nangular_velocity = [0, 0, {}]\n"
        "[[joint]]\nkind = 'hinge'\nbodies = [0]\naxis = [0, 0, 1]\n",
        speed);
  };
  for (const double speed : {95.0, -95.0})
    EXPECT_NEAR(runFor(2, rotor(speed)).rigidBodies[0].angularVelocity.z, speed, 0.05);
  Engine driven = open(rotor(95) + "motor = { angular_velocity = 95 }");
  const double first = goOnFor(0.1, driven).joints[0].state.coordinate;
  EXPECT_NEAR(goOnFor(2, driven).joints[0].state.coordinate - first, 190, 0.002);
}

TEST_P(Joints, AnEccentricRotorKeepsItsSpeedAtTheLargestSwing) {
  const std::string rotor =
      "[[box]]\nposition = [0.025, 0, 0]\nhalf_extents = [0.02, 0.005, 0.005]\nmass = 0.2\n"
      "velocity = [0, 2.4, 0]\nangular_velocity = [0, 0, 96]\n"
      "[[joint]]\nbodies = [0]\nanchor = [0, 0, 0]\n";
  for (const char* kind : {"kind = 'hinge'\naxis = [0, 0, 1]", "kind = 'distance'"}) {
    Engine engine = open(rotor + kind);
    const double before = kineticEnergy(goOnFor(0.1, engine));
    EXPECT_NEAR(kineticEnergy(goOnFor(2, engine)) / before, 1, 0.002) << kind;
  }
}

// Its links lie side by side, and three of its constraints are redundant.
TEST_P(Joints, ASliderCrankKeepsItsPhaseAndBuildsUpNoLoad) {
  Engine engine = open(R"(box = [
  { position = [0.025, 0, 0], half_extents = [0.025, 0.005, 0.005], mass = 0.2 },
  { position = [0.15, 0.02, 0], half_extents = [0.1, 0.005, 0.005], mass = 0.3 },
  { position = [0.25, 0.04, 0], half_extents = [0.02, 0.01, 0.02], mass = 1 }]
joint = [
  { kind = "hinge", bodies = [0], anchor = [0, 0, 0], axis = [0, 1, 0], motor = { angular_velocity = 96 } },
  { kind = "hinge", bodies = [0, 1], anchor = [0.05, 0, 0], axis = [0, 1, 0] },
  { kind = "hinge", bodies = [1, 2], anchor = [0.25, 0, 0], axis = [0, 1, 0] },
  { kind = "slider", bodies = [2], axis = [1, 0, 0] }]
)");
  const double first = goOnFor(0.1, engine).joints[0].state.coordinate;
  const JointState end = goOnFor(1, engine).joints[0].state;
  EXPECT_NEAR(end.coordinate - first, 96, 0.002);
  // The piston's inertia is up to 600 N, and acts 4 cm to the side.
  EXPECT_LT(std::hypot(end.torque.x, end.torque.z), 600 * 0.04);
}

TEST_P(Joints, ABlockedMotorIsRefusedUnlessItsForceHasALimit) {
  const std::string press = onEarth + std::string(floorPlane) + R"([[box]]
position = [0, 0, 0.12]
half_extents = [0.1, 0.1, 0.1]
mass = 1
[[joint]]
kind = "slider"
bodies = [0]
axis = [0, 0, 1]
)";
  EXPECT_THAT(failureOf([&] { runFor(0.5, press + "motor = { velocity = -2 }\n"); }),
              testing::HasSubstr("the motor of joint 0 is blocked"));
  const World held = runFor(0.5, press + "motor = { velocity = -2, force = 500 }\n");
  EXPECT_NEAR(held.joints[0].state.drive, -500, 0.01);
  EXPECT_NEAR(held.bodies[0].position.z, 0.1, 1e-4);
}

TEST_P(Joints, ASliderAndARopeReachFurtherThanAPeriod) {
  const std::string periodic = onEarth + std::string("periodic = { x = [0, 1] }\n");
  const std::string ball = "[[sphere]]\nposition = [0.5, 0, 0]\nradius = 0.05\nmass = 1\n";
  const World slid = runFor(2, periodic + ball + R"(velocity = [1, 0, 0]
[[joint]]
kind = "slider"
bodies = [0]
axis = [1, 0, 0]
limits = [-0.1, 1.8]
)");
  EXPECT_NEAR(slid.joints[0].state.coordinate, 1.8, 1e-5);
  EXPECT_NEAR(slid.bodies[0].position.x, 0.3, 1e-5);

  const std::string rope = ball + "[[rope]]\nbody = 0\nanchor = [1.7, 0, 0]\n";
  EXPECT_LT(length(runFor(1, periodic + rope).bodies[0].velocity -
                   runFor(1, onEarth + rope).bodies[0].velocity),
            1e-5);
}

TEST_P(Joints, ABeadIsFlungAlongATurningRod) {
  const std::string scene = R"([[box]]
position = [0, 0, 0]
half_extents = [0.05, 0.05, 0.05]
fixed = true
motion = { angular_velocity = [0, 0, 2] }
[[sphere]]
position = [0.2, 0, 0]
velocity = [0, 0.4, 0]
angular_velocity = [0, 0, 2]
radius = 0.05
mass = 1
[[joint]]
kind = "slider"
axis = [1, 0, 0]
)";
  // In either order, so that the body that cannot move is on each side in turn.
  for (const char* bodies : {"bodies = [0, 1]", "bodies = [1, 0]"}) {
    Engine engine = open(scene + bodies, "dt=0.001");
    EXPECT_NEAR(length(goOnFor(1, engine).bodies[1].position), 0.2 * std::cosh(2), 2e-5) << bodies;
    EXPECT_LT(std::abs(engine.measure().readings.energyError), 1e-4) << bodies;
  }
}

TEST_P(Joints, AMotorGivesItsTorqueUntilItReachesItsSpeed) {
  underEverySolver([&](const std::string& solver) {
    Engine engine =
        open(hingedBar("", "motor = { angular_velocity = 2, torque = 5 }\n"), solver + "dt=0.001");
    EXPECT_NEAR(goOnFor(0.2, engine).rigidBodies[0].angularVelocity.y, 0.2 * 5 / barInertia, 1e-4);
    EXPECT_NEAR(goOnFor(0.4, engine).rigidBodies[0].angularVelocity.y, 2, 1e-5);
    EXPECT_NEAR(engine.measureDiagnostics().ledger.work, barInertia * 2, 1e-3);
  });
}

TEST_P(Joints, LimitsStopASwingAndAMotorAndCanBounce) {
  const double limit = 20 * std::numbers::pi / 180;
  underEverySolver([&](const std::string& solver) {
    const auto endOf = [&](double rate, const std::string& keys) {
      return runFor(0.3, hingedBar(swinging(rate), "limits = [-10, 20]\n" + keys),
                    solver + "dt=0.001");
    };
    EXPECT_NEAR(endOf(2, "").joints[0].state.coordinate, limit, 2e-5);
    EXPECT_NEAR(endOf(-2, "").joints[0].state.coordinate, -limit / 2, 2e-5);
    EXPECT_NEAR(endOf(0, "motor = { angular_velocity = 2 }").joints[0].state.coordinate, limit,
                2e-5);
    EXPECT_NEAR(endOf(2, "motor = { torque = 7 }").joints[0].state.stop, -7, 1e-3);
    EXPECT_NEAR(endOf(2, "restitution = 0.5").rigidBodies[0].angularVelocity.y, -1, 1e-4);
  });
}

TEST_P(Joints, ASliderUnderAConstantForceIsAWallUnderLoad) {
  const std::string scene = floorPlane + std::string(R"(name = "floor"
[[sphere]]
position = [0, 0, 0.1]
radius = 0.1
mass = 1
line = { count = 2, step = [0, 0, 0.2] }
[[box]]
name = "lid"
position = [0.1, 0, 0.5]
half_extents = [0.3, 0.3, 0.05]
mass = 2
[[joint]]
kind = "slider"
bodies = ["lid"]
axis = [0, 0, -1]
motor = { force = 40 }
[[measure]]
wall = "floor"
start = 0.2
[[measure]]
body = "lid"
start = 0.2
)");
  underEverySolver([&](const std::string& solver) {
    Engine engine = open(scene, solver + "dt=0.001");
    EXPECT_NEAR(goOnFor(0.05, engine).joints[0].state.coordinate, 10 * 0.05 * 0.05, 1e-6);
    EXPECT_NEAR(goOnFor(0.25, engine).joints[0].state.coordinate, 0.05, 1e-4);
    EXPECT_NEAR(measured(engine, "floor", "fz"), -40, 2e-3);
    EXPECT_NEAR(measured(engine, "lid", "fz"), 40, 2e-3);
    EXPECT_NEAR(measured(engine, "lid", "ty"), 4, 2e-3);
  });
}

TEST_P(Joints, ARodKeepsTwoBodiesApartAndATetherOnlyPulls) {
  const std::string pair = R"([[sphere]]
position = [-0.5, 0, 0]
velocity = [0.3, 1, 0]
radius = 0.1
mass = 1
[[sphere]]
position = [0.5, 0, 0]
velocity = [-0.3, -1, 0]
radius = 0.1
mass = 1
[[joint]]
kind = "distance"
bodies = [0, 1]
)";
  underEverySolver([&](const std::string& solver) {
    for (const char* limits : {"", "limits = [0, 1]"}) {
      Engine engine = open(pair + limits, solver + "dt=0.001");
      EXPECT_EQ(goOnFor(0.1, engine).joints[0].state.coordinate < 0.99, limits[0] != 0);
      const World end = goOnFor(0.5, engine);
      EXPECT_NEAR(end.joints[0].state.coordinate, 1, 2e-6);
      // The rod starts with an impact, and takes back the half step by which it is then too short.
      const double error = limits[0] != 0 ? 1e-5 : 0.6 * 0.001 / 2 + 1e-5;
      EXPECT_NEAR(length(end.joints[0].state.force), 2, 1e-3 + 4 * error);
      EXPECT_LT(engine.measure().readings.angularMomentumError, error);
    }
  });
}

TEST_P(Joints, JoinedBodiesPassThroughEachOtherUntilTheJointLetsGo) {
  Engine engine = open(R"([[sphere]]
position = [0, 0, 0]
radius = 0.1
mass = 1
line = { count = 2, step = [0.15, 0, 0] }
[[joint]]
kind = "ball"
bodies = [0, 1]
until = 0.1
)",
                       "dt=0.001");
  const auto distance = [](const World& world) {
    return length(world.bodies[1].position - world.bodies[0].position);
  };
  EXPECT_NEAR(distance(goOnFor(0.09, engine)), 0.15, 1e-9);
  EXPECT_NEAR(distance(goOnFor(0.1, engine)), 0.2, 1e-3);
}

TEST_P(Joints, TheyFollowTheirBodiesThroughEditsAndGoWithThem) {
  Engine engine = open("[[sphere]]\nposition = [5, 0, 0]\nradius = 0.1\nmass = 1\n" +
                       chainOf(4, "kind = 'ball'").substr(std::string(onEarth).size()) + onEarth);
  goOnFor(0.05, engine);
  engine.edit({.removed = {0}});
  EXPECT_LT(largestJointError(goOnFor(0.05, engine)), 1e-3);
  engine.edit({.removed = {1}});
  const World end = goOnFor(0.1, engine);
  ASSERT_EQ(end.joints.size(), 2);
  EXPECT_EQ(end.joints[1].base, 1);
  EXPECT_LT(largestJointError(end), 1e-3);
}

}  // namespace
}  // namespace lockstep::test
