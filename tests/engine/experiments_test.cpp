// Periodic sides, inlets, outlets, gates and measures.
#include <fstream>

#include "app/session/outputs/output_checks.hpp"
#include "engine/io/snapshot.hpp"
#include "sim/core/machinery/wall_loads.hpp"
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

class ContactExperiments : public WithScenes {
 protected:
  static constexpr const char* periodicCube = "periodic = { x = [0, 1], y = [0, 1], z = [0, 1] }\n";

  // Some of everything.
  static std::string machine() {
    return onEarth + std::string(R"(rolling_friction = 0.002
spinning_friction = 0.001
periodic = { y = [-0.2, 0.2] }
[[mesh]]
name = "bowl"
profile = [[0, 0], [0.1, 0], [0.4, 0.2]]
segments = 12
motion = { angular_velocity = [0, 0, 1] }
until = 0.25
[[box]]
name = "paddle"
position = [0, 0, 0.06]
half_extents = [0.1, 0.02, 0.02]
mass = 1
[[joint]]
name = "drive"
kind = "hinge"
bodies = ["paddle"]
axis = [0, 0, 1]
motor = { angular_velocity = 5, torque = 2 }
limits = [-inf, 60]
[[sphere]]
position = [0.1, 0.1, 0.3]
radius = 0.03
mass = 1
[[rope]]
body = 1
anchor = [0, 0.1, 0.5]
[[inlet]]
box = { center = [0, 0, 0.2], half_extents = [0.15, 0.2, 0.06] }
rate = 150
radius = [0.015, 0.02]
shapes = ["sphere", "hull", "capsule"]
velocity = [0, 1, -1]
[[outlet]]
plane = { point = [0, 0, -0.02], normal = [0, 0, 1] }
[[measure]]
wall = "bowl"
[[measure]]
joint = "drive"
start = 0.1
[[measure]]
ball = { center = [0, 0, 0.05], radius = 0.2 }
)");
  }
};
LOCKSTEP_ON_BOTH_BACKENDS(ContactExperiments);

TEST_P(ContactExperiments, BodiesMeetAcrossAPeriodicCornerAndComeBackOnTheOtherSide) {
  for (const char* shape :
       {"[[sphere]]\nradius = 0.1\n", "[[compound]]\nparts = [{ radius = 0.1 }]\n"}) {
    Engine engine = open("[world]\nrestitution = 1\n" + std::string(periodicCube) + shape +
                             "position = [0.9, 0.9, 0.9]\nvelocity = [1, 1, 1]\nmass = 1\n" +
                             shape + "position = [0.1, 0.1, 0.1]\nmass = 1\n",
                         "dt=0.001");
    const World end = goOnFor(0.5, engine);
    const double meeting = 0.2 - 0.2 / std::sqrt(3);
    EXPECT_NEAR(end.bodies[0].position.x, 0.9 + meeting, 1e-5);
    EXPECT_NEAR(end.bodies[1].position.z, 0.6 - meeting, 1e-5);
    const World later = goOnFor(0.7, engine);
    EXPECT_LT(length(later.bodies[1].velocity), 1e-5);
    EXPECT_NEAR(later.bodies[0].position.y,
                0.9 + meeting + 1.2 - meeting - (1 - 0.4 / std::sqrt(3)) - 1, 1e-4);
  }
}

// The dilute limit of kinetic theory, with the first correction for the spheres' volume.
TEST_P(ContactExperiments, AGasOfElasticSpheresHasItsPressure) {
  Engine engine =
      open("[world]\nrestitution = 1\nfriction = 0\n" + std::string(periodicCube) + R"([[fill]]
count = 100
radius = 0.06
box = { center = [0.5, 0.5, 0.5], half_extents = [0.5, 0.5, 0.5] }
angular_velocity = [1, 2, 3]
[[measure]]
name = "all"
box = { center = [0.5, 0.5, 0.5], half_extents = [0.5, 0.5, 0.5] }
start = 2
)",
           "dt=0.002");
  const World end = goOnFor(6, engine);
  const double fraction = 100 * Shape<double>::sphere(0.06).volume();
  const double carnahanStarling =
      (1 + fraction + fraction * fraction - std::pow(fraction, 3)) / std::pow(1 - fraction, 3);
  const Diagnostics now = engine.measureDiagnostics();
  double heat = -dot(now.momentum, now.momentum) / (2 * totalMass(end));
  for (const Body& body : end.bodies) heat += body.mass * dot(body.velocity, body.velocity) / 2;
  EXPECT_NEAR(measured(engine, "all", "packing_fraction"), fraction, 1e-6);
  EXPECT_NEAR(measured(engine, "all", "pressure") / (2 * heat / 3), carnahanStarling, 0.04);
  const Readings errors = engine.measure().readings;
  EXPECT_LT(std::abs(errors.energyError), 1e-4);
  EXPECT_LT(errors.angularMomentumError, 1e-4);
}

TEST_P(ContactExperiments, ARegionCountsTheShareOfABoxThatLiesInIt) {
  const std::string cubes = "[[box]]\nhalf_extents = [0.05, 0.05, 0.05]\nmass = 1\n";
  Engine column = open(onEarth + std::string(floorPlane) + cubes + R"(position = [0, 0, 0.05]
line = { count = 5, step = [0, 0, 0.1] }
[[measure]]
name = "inside"
box = { center = [0, 0, 0.2], half_extents = [0.05, 0.05, 0.075] }
)");
  goOnFor(0.05, column);
  EXPECT_NEAR(measured(column, "inside", "packing_fraction"), 1, 1e-3);
  EXPECT_NEAR(measured(column, "inside", "szz"), 3 * g / 0.01, 3);

  // Its edge pokes in by 0.02, as a prism with that square as its section.
  Engine tilted = open(cubes + fmt::format(R"(position = [0, 0, {}]
rotation = [45, 0, 0]
[[measure]]
name = "above"
cylinder = {{ center = [0, 0, 1], radius = 1, half_length = 1 }}
)",
                                           0.02 - 0.05 * std::numbers::sqrt2));
  goOnFor(0.005, tilted);
  EXPECT_NEAR(measured(tilted, "above", "packing_fraction") * 2 * std::numbers::pi,
              0.02 * 0.02 * 0.1, 1e-9);
}

TEST_P(ContactExperiments, ARoundRegionInASolidStackIsFull) {
  std::string stack;
  for (int column = 0; column < 25; ++column) {
    stack += fmt::format(
        "[[box]]\nhalf_extents = [0.05, 0.05, 0.05]\nmass = 1\nposition = [{}, {}, -0.2]\n"
        "line = {{ count = 5, step = [0, 0, 0.1] }}\n",
        0.1 * (column % 5 - 2), 0.1 * (std::floor(column / 5.0) - 2));
  }
  Engine engine = open(stack + R"([[measure]]
name = "ball"
ball = { center = [0, 0, 0], radius = 0.2 }
[[measure]]
name = "cylinder"
cylinder = { center = [0, 0, 0], radius = 0.2, half_length = 0.15 }
)");
  goOnFor(0.002, engine);
  for (const char* region : {"ball", "cylinder"})
    EXPECT_NEAR(measured(engine, region, "packing_fraction"), 1, 0.015) << region;
}

TEST_P(ContactExperiments, AFrictionlessBedPacksRandomlyCloseAndBearsItsWeight) {
  Engine engine =
      open(onEarth + std::string("friction = 0\nperiodic = { x = [0, 0.6], y = [0, 0.6] }\n") +
               floorPlane + R"([[fill]]
count = 480
radius = [0.046, 0.054]
box = { center = [0.3, 0.3, 1.5], half_extents = [0.3, 0.3, 1.5] }
[[measure]]
name = "bed"
box = { center = [0.3, 0.3, 0.55], half_extents = [0.3, 0.3, 0.3] }
start = 1.6
[[measure]]
wall = 0
start = 1.6
)",
           "tol=1e-3 iterations=40");
  const World end = goOnFor(1.8, engine);
  EXPECT_NEAR(measured(engine, "bed", "packing_fraction"), 0.635, 0.012);
  // It reaches the isostatic 6 only when it has stopped creeping, a second later.
  EXPECT_NEAR(measured(engine, "bed", "coordination"), 5.75, 0.35);
  EXPECT_NEAR(measured(engine, "wall0", "fz"), -totalMass(end) * g, 0.002 * totalMass(end) * g);
  double above = 0;
  for (const Body& body : end.bodies)
    above += body.mass * std::clamp((body.position.z - 0.25) / 0.6, 0.0, 1.0);
  EXPECT_NEAR(measured(engine, "bed", "szz"), above * g / 0.36, 0.02 * above * g / 0.36);
}

TEST_P(ContactExperiments, AFixedBodyTakesItsTorqueAcrossAPeriodicSide) {
  const World end = runFor(0.01, onEarth + std::string(R"(periodic = { x = [0, 2] }
[[sphere]]
position = [0.1, 0, 0.2]
radius = 0.1
mass = 1
[[box]]
position = [1.9, 0, 0]
half_extents = [0.3, 0.1, 0.1]
fixed = true
)"));
  EXPECT_NEAR(wallLoads(end).at(0).torque.y, 0.2 * g, 1e-4);
}

TEST_P(ContactExperiments, FallingThroughPeriodicSidesKeepsTheBalance) {
  Engine engine = open(onEarth + std::string(periodicCube) + R"([[sphere]]
position = [0.5, 0.5, 0.5]
velocity = [3, 0, 0]
radius = 0.1
mass = 2
[[measure]]
flow = { point = [0, 0, 0], normal = [0, 0, -1] }
)");
  EXPECT_NEAR(goOnFor(1, engine).bodies[0].position.z, 0.5 - g / 2 + 5, 1e-6);
  EXPECT_EQ(measured(engine, "flow", "count"), 5);
  EXPECT_NEAR(measured(engine, "flow", "mass_rate"), 10, 1e-9);
  const Readings errors = engine.measure().readings;
  EXPECT_LT(std::abs(errors.energyError), 1e-6);
  EXPECT_LT(errors.angularMomentumError, 1e-6);
}

TEST_P(ContactExperiments, WhatAnInletAddsPassesAPlaneAndLeavesByAThinOutlet) {
  Engine engine = open(onEarth + std::string(R"([[inlet]]
cylinder = { center = [0, 0, 1], radius = 0.2, half_length = 0.05 }
rate = 400
radius = [0.01, 0.02]
velocity = [0, 0, -20]
start = 0.05
until = 0.3
[[outlet]]
box = { center = [0, 0, 0], half_extents = [1, 1, 0.006] }
[[measure]]
flow = { point = [0, 0, 0.5], normal = [0, 0, -1] }
)"),
                       "dt=0.002");
  EXPECT_TRUE(std::isnan(measured(engine, "flow", "rate")));
  EXPECT_EQ(goOnFor(0.04, engine).count(), 0);
  // Grains come in batches, here every 14 steps.
  EXPECT_EQ(goOnFor(0.16, engine).inlets[0].added, 59);
  const World end = goOnFor(0.3, engine);
  EXPECT_EQ(end.count(), 0);
  EXPECT_EQ(end.inlets[0].added, 100);
  EXPECT_EQ(end.outlets[0].removed, 100);
  EXPECT_EQ(measured(engine, "flow", "count"), 100);
  EXPECT_NEAR(measured(engine, "flow", "rate"), 200, 1e-6);
}

TEST_P(ContactExperiments, MeasuresOutliveTheBodyThatAnOutletTakes) {
  Engine engine = open(onEarth + std::string(R"([[sphere]]
position = [0, 0, 1]
radius = 0.1
mass = 1
line = { count = 2, step = [1, 0, 9] }
[[joint]]
kind = "slider"
bodies = [0]
axis = [0, 0, 1]
[[outlet]]
plane = { point = [0, 0, 0], normal = [0, 0, 1] }
[[measure]]
joint = 0
[[measure]]
body = 0
)"),
                       "measures-every=200");
  ASSERT_EQ(goOnFor(0.8, engine).count(), 1);
  const Measures measures = engine.measures();
  EXPECT_THAT(measures.steps, testing::ElementsAre(200, 400, 600, 800));
  ASSERT_EQ(measures.series.size(), 13);
  EXPECT_NEAR(measures.series[6].values.front(), -g * 0.2 * 0.2 / 6, 1e-3);
  EXPECT_EQ(measures.series[6].values.back(), 0);
}

TEST_P(ContactExperiments, ABlockedInletSaysSoAndOverlapsNothing) {
  Engine engine =
      open("[[inlet]]\nball = { center = [0, 0, 0], radius = 0.1 }\nrate = 1000\nradius = 0.03\n",
           "dt=0.001");
  const World end = goOnFor(0.1, engine);
  EXPECT_LT(end.count(), 20);
  EXPECT_EQ(engine.contactReport().contacts, 0);
  EXPECT_THAT(engine.takeNotes(), testing::Contains(HasSubstr("inlet 0 has no room for its rate")));
}

TEST_P(ContactExperiments, AGateHoldsUntilItsTimeAndItsSeriesShowsEveryImpulse) {
  Engine engine = open(onEarth + std::string(floorPlane) + R"(until = 0.5
[[sphere]]
position = [0, 0, 0.2]
radius = 0.1
mass = 2
[[measure]]
wall = 0
)",
                       "measures-every=100");
  EXPECT_NEAR(goOnFor(0.6, engine).bodies[0].velocity.z, -0.1 * g, 1e-5);
  const Measures measures = engine.measures();
  EXPECT_THAT(measures.steps, testing::ElementsAre(100, 200, 300, 400, 500, 600));
  const double weight = 2 * g;
  EXPECT_THAT(measures.series.at(2).values,
              testing::Pointwise(testing::DoubleNear(1e-3),
                                 {0.0, -2 * weight, -weight, -weight, -weight, 0.0}));
  EXPECT_EQ(engine.measures(3).times.size(), 2);
}

TEST_P(ContactExperiments, ACheckpointGoesOnWithTheSameBits) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / fmt::format("lockstep-machine-{}.hdf5", getpid());
  Engine whole = open(machine());
  goOnFor(0.213, whole);
  writeSnapshot(path, whole.snapshot());
  Engine resumed(platforms(),
                 loadScene(path.string(), parse("backend=" + GetParam()), platforms()));
  const std::string rows = path.string() + ".csv";
  std::ofstream(rows) << "step,time\n";
  const RunSpec onward = loadScene(path.string(), parse("measures=" + rows), platforms());
  EXPECT_THAT([&] { requireWritableOutputs(onward); },
              testing::ThrowsMessage<InputError>(HasSubstr("would replace those in")));
  std::filesystem::remove(rows);
  EXPECT_NO_THROW(requireWritableOutputs(onward));
  std::filesystem::remove(path);
  const World end = goOnFor(0.2, whole);
  EXPECT_GT(end.outlets[0].removed, 0);
  EXPECT_TRUE(sameBits(goOnFor(0.2, resumed), end));
  for (const auto& [name, quantity] :
       {std::pair{"bowl", "tz"}, {"drive", "angle"}, {"ball", "sxy"}}) {
    EXPECT_NE(measured(whole, name, quantity), 0);
    EXPECT_EQ(measured(resumed, name, quantity), measured(whole, name, quantity));
  }
}

TEST_P(ContactExperiments, SolversSwitchLiveAndOtherUnitsGiveTheSameRun) {
  const std::string scene = "[options]\nunits = 'si'\ndt = 0.001\n" + machine();
  Engine engine = open(scene, "precision=double");
  Engine small = open(scene, "precision=double");
  goOnFor(0.02, small);
  small.changeAll(parse("units=cgs"));
  goOnFor(0.02, engine);
  EXPECT_NEAR(goOnFor(0.03, small).bodies[1].position.x,
              100 * goOnFor(0.03, engine).bodies[1].position.x, 1e-6);
  EXPECT_NEAR(small.currentWorld().joints[0].state.coordinate,
              engine.currentWorld().joints[0].state.coordinate, 1e-6);
  EXPECT_NEAR(measured(small, "ball", "packing_fraction"),
              measured(engine, "ball", "packing_fraction"), 2e-3);
  underEverySolver([&](const std::string& solver) {
    engine.changeAll(parse(solver));
    EXPECT_LT(largestJointError(goOnFor(0.025, engine)), 1e-3);
    EXPECT_LT(engine.contactReport().maxPenetration, 0.02);
  });
}

}  // namespace
}  // namespace lockstep::test
