// Scene files of solids, run with the options that Lockstep chooses for them.
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "sim/core/machinery/wall_loads.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

const std::string floorText = R"(
  plane = [{ point = [0, 0, 0], normal = [0, 0, 1] }]
  world = { gravity = [0, 0, -9.81] }
)";

class DefaultSolids : public OnBackend {
 protected:
  // `input` is a scene's name, or the text of a scene file.
  Engine open(const std::string& input, const std::string& options) {
    const Layer user = parse(fmt::format("backend={} {}", GetParam(), options));
    if (isBuiltInScene(input)) return {platforms(), loadScene(input, user, platforms())};
    std::ofstream(file_) << input;
    return {platforms(), loadScene(file_, user, platforms())};
  }

  void TearDown() override { std::filesystem::remove(file_); }

  static World finished(Engine& simulation) {
    while (!simulation.atEnd()) simulation.advance(50);
    return simulation.currentWorld();
  }

  World run(const std::string& input, const std::string& options) {
    Engine simulation = open(input, options);
    return finished(simulation);
  }

  static double energyOf(const World& world) {
    return kineticEnergy(world) - totalMass(world) * dot(world.field, centerOfMass(world));
  }

 private:
  std::filesystem::path file_ =
      std::filesystem::temp_directory_path() / fmt::format("lockstep-solids-{}.toml", getpid());
};
LOCKSTEP_ON_BOTH_BACKENDS(DefaultSolids);

TEST_P(DefaultSolids, SlowMotionAddsUpFarFromTheOrigin) {
  const World end = run(R"(sphere = [
    { position = [1, 0, 0], velocity = [0.0001, 0, 0], radius = 0.05, mass = 1 },
    { position = [10, 0, 0], velocity = [0.0005, 0, 0], radius = 0.05, mass = 1 },
    { position = [1e6, 0, 0], velocity = [0.01, 0, 0], angular_velocity = [0, 0, 1e-6], radius = 0.05, mass = 1 }])",
                        "until=2");
  EXPECT_NEAR(end.bodies[0].position.x, 1.0002, 1e-11);
  EXPECT_NEAR(end.bodies[1].position.x, 10.001, 1e-10);
  EXPECT_NEAR(end.bodies[2].position.x, 1e6 + 0.02, 1e-6);
  EXPECT_NEAR(end.rigidBodies[2].orientation.z, 1e-6, 1e-12);
}

TEST_P(DefaultSolids, AWeakFieldSpeedsUpAFastBody) {
  const World end = run(R"(
    world = { gravity = [0.006, 0, 0] }
    box = [{ position = [0, 0, 0], half_extents = [1, 1, 1], mass = 1, velocity = [30000, 0, 0] }])",
                        "until=10 dt=0.02");
  EXPECT_NEAR(end.bodies[0].velocity.x, 30000.06, 1e-7);
}

TEST_P(DefaultSolids, ATumblingBoxKeepsItsEnergy) {
  Engine simulation = open(
      "box = [{ position = [0, 0, 0], half_extents = [0.05, 0.1, 0.2], mass = 1, angular_velocity "
      "= [0.01, 10, 0.01] }]",
      "until=20");
  const double before = kineticEnergy(simulation.world());
  EXPECT_NEAR(kineticEnergy(finished(simulation)) / before, 1, 1e-6);
}

TEST_P(DefaultSolids, SandStaysInACupWhateverTheStep) {
  for (const char* step : {"", "dt=0.001", "dt=0.5"}) {
    const World end = run(R"(
      world = { gravity = [0, 0, -9.81] }
      vessel = [{ profile = [[0, 0], [0.1, 0], [0.1, 0.6]] }]
      fill = [{ cylinder = { center = [0, 0, 0.4], radius = 0.08, half_length = 0.1 }, count = 40, radius = 0.001 }])",
                          std::string("until=0.5 ") + step);
    for (const Body& grain : end.bodies) {
      ASSERT_NEAR(grain.position.z, 0.002, 0.00102) << step;
      ASSERT_LT(std::hypot(grain.position.x, grain.position.y), 0.1) << step;
    }
  }
}

TEST_P(DefaultSolids, ACutShotLeavesAtThirtyDegreesFromThePlaceWhereItIsHit) {
  for (const double e : {0.0, 0.5, 1.0}) {
    for (const char* step : {"", "dt=0.0007", "dt=0.2"}) {
      const World end = run(fmt::format(R"(
        world = {{ friction = 0, restitution = {} }}
        sphere = [{{ position = [-0.1045, 0.01, 0], velocity = [9, 0, 0], radius = 0.01, mass = 1 }},
                  {{ position = [0, 0, 0], radius = 0.01, mass = 1 }}])",
                                        e),
                            std::string("until=0.2 ") + step);
      const Vec3d velocity = (1 + e) / 2 * 9 * std::sqrt(0.75) * Vec3d{std::sqrt(0.75), -0.5, 0};
      const double hitAt = (0.1045 - 0.02 * std::sqrt(0.75)) / 9;
      EXPECT_LT(length(end.bodies[1].velocity - velocity), 1e-3) << e << step;
      EXPECT_LT(length(end.bodies[1].position - (0.2 - hitAt) * velocity), 2e-4) << e << step;
    }
  }
}

TEST_P(DefaultSolids, PowderGetsAStepOfItsOwnScaleAndLiesAsGravelDoes) {
  const auto meanHeight = [&](double scale, double dt) {
    Engine simulation = open(
        fmt::format(
            "world = {{ gravity = [0, 0, -9.81] }}\npile = [{{ count = 30, radius = [{}, {}] }}]",
            0.04 * scale, 0.06 * scale),
        fmt::format("until={}", 0.6 * std::sqrt(scale)));
    EXPECT_EQ(simulation.options().settings.dt, dt);
    const double height = centerOfMass(finished(simulation)).z / scale;
    EXPECT_LT(simulation.contactReport().maxPenetration, 0.01);
    return height;
  };
  EXPECT_NEAR(meanHeight(1e-3, 1e-4) / meanHeight(1, 1e-3), 1, 0.01);
}

TEST_P(DefaultSolids, ARodThatStrikesAFloorGainsNoEnergy) {
  for (const char* step : {"", "dt=1e-5"}) {
    const World end = run(R"(
      world = { restitution = 0.9 }
      plane = [{ point = [0, 0, 0], normal = [0, 0, 1] }]
      capsule = [{ position = [0, 0, 0.37], radius = 0.01, half_length = 0.5, mass = 1, rotation = [0, 45, 0], velocity = [0.6, 0, -1] }])",
                          std::string("until=0.03 ") + step);
    EXPECT_GT(length(end.rigidBodies[0].angularVelocity), 1) << step;
    EXPECT_LT(kineticEnergy(end), 0.68) << step;
  }
}

TEST_P(DefaultSolids, APendulumKeepsItsEnergy) {
  for (const char* step : {"", "dt=0.01"}) {
    const World end = run(R"(
      world = { gravity = [0, 0, -9.81] }
      sphere = [{ position = [0.1, 0, 0], radius = 0.005, mass = 1 }]
      rope = [{ body = 0, anchor = [0, 0, 0] }])",
                          std::string("until=10 ") + step);
    EXPECT_NEAR(energyOf(end) / (g * 0.1), 0, 1e-3) << step;
    EXPECT_NEAR(length(end.bodies[0].position), 0.1, 5e-5) << step;
  }
}

TEST_P(DefaultSolids, ABallGoesRoundASmoothDrumAtOneSpeed) {
  const World end = run(R"(
    world = { friction = 0 }
    vessel = [{ profile = [[0, -1], [0.5, -1], [0.5, 1], [0, 1]] }]
    sphere = [{ position = [0.45, 0, 0], radius = 0.05, mass = 1, velocity = [0, 3, 0] }])",
                        "until=10");
  EXPECT_NEAR(length(end.bodies[0].velocity), 3, 1e-4);
  EXPECT_NEAR(length(end.bodies[0].position), 0.45, 1e-4);
}

TEST_P(DefaultSolids, ABoxCarriesOneAMillionTimesHeavier) {
  for (const double drop : {0.0, 0.01}) {
    const World end = run(floorText + fmt::format(R"(
      box = [{{ position = [0, 0, 0.05], half_extents = [0.05, 0.05, 0.05], mass = 1 }},
             {{ position = [0, 0, {}], half_extents = [0.05, 0.05, 0.05], mass = 1e6 }}])",
                                                  0.15 + drop),
                          "until=0.4");
    EXPECT_LT(length(end.bodies[0].position - Vec3d{0, 0, 0.05}), 1e-4) << drop;
    EXPECT_LT(length(end.bodies[1].position - Vec3d{0, 0, 0.15}), 1e-4) << drop;
  }
}

TEST_P(DefaultSolids, ATowerStandsWhateverElseIsInTheScene) {
  const std::string tower = floorText + R"(
    options = { dt = 0.004166666666666667, iterations = 40, tol = 1e-4 }
    box = [{ position = [0, 0, 0.05], half_extents = [0.05, 0.05, 0.05], density = 2000, line = { count = 30, step = [0, 0, 0.1] } }]
    )";
  const auto beside = [&](const std::string& keys, int count) {
    return tower + fmt::format(
                       "sphere = [{{ position = [20, 0, 0.05], radius = 0.05, {}, line = {{ count "
                       "= {}, step = [0.2, 0, 0] }} }}]",
                       keys, count);
  };
  EXPECT_NEAR(run(beside("fixed = true", 2000), "until=4").bodies[29].position.z, 2.95, 1e-3);
  const World alone = run(tower, "until=0.5");
  const World joined = run(beside("mass = 1000, velocity = [0, 30, 0]", 20), "until=0.5");
  EXPECT_LT(length(joined.bodies[29].position - alone.bodies[29].position), 1e-4);
  EXPECT_EQ(open(beside("mass = 1", 2001), "").plan().settings.solver, "accelerated");
}

TEST_P(DefaultSolids, TheSolverTakesTheSameIterationsInAnyUnits) {
  for (const std::string& solver : variants(Axis::solver)) {
    const auto outcome = [&](double mass, double length) {
      World world = ground(0.5);
      world.field = length * world.field;
      for (int i = 0; i < 4; ++i) addBall(world, {0, 0, length * (0.5 + i)}, {}, mass, length / 2);
      Engine simulation = start(world, "tol=1e-4 solver=" + solver);
      advanced(simulation, 1);
      return simulation.contactReport().solver;
    };
    const SolverOutcome usual = outcome(1, 1);
    EXPECT_TRUE(usual.converged) << solver;
    for (const auto& [mass, length] : {std::pair{1e9, 1.0}, {1e-9, 1e-3}, {1e30, 1e6}})
      EXPECT_EQ(outcome(mass, length).iterations, usual.iterations) << solver << " " << mass;
  }
}

TEST_P(DefaultSolids, AShortLastStepLeavesTheForcesAndTheNextStepAsTheyWere) {
  const World whole = run("hourglass", "bodies=200 until=0.75");
  const World beyond = run("hourglass", "bodies=200 until=0.750003");
  EXPECT_NEAR(wallLoads(beyond)[0].force.z / wallLoads(whole)[0].force.z, 1, 0.01);
  const std::string options = "dt=0.004 iterations=20 tol=1e-3";
  EXPECT_LT(energyOf(after(1, beyond, options)), energyOf(beyond));
}

TEST_P(DefaultSolids, FlowsOverlapByUnderTwoPercentAndKeepTheirBalance) {
  for (const char* scene : {"avalanche", "hourglass", "drum"}) {
    Engine simulation = open(scene, "bodies=150");
    for (int step = 0; step < 200; ++step) {
      simulation.advance(1);
      simulation.finish();
      ASSERT_LT(simulation.contactReport().maxPenetration, 0.02) << scene << " " << step;
    }
    const Diagnostics now = simulation.measureDiagnostics();
    const Readings readings = simulation.readingsOf(now);
    EXPECT_GT(now.ledger.dissipation, 0.1 * now.energy.kinetic) << scene;
    EXPECT_EQ(now.ledger.work > 0, scene == std::string("drum")) << scene;
    EXPECT_NEAR(readings.energyError, 0, 5e-3) << scene;
    EXPECT_LT(readings.momentumError, 1e-6) << scene;
    EXPECT_LT(readings.angularMomentumError, 1e-3) << scene;
    EXPECT_EQ(now.virialRatio(), 0) << scene;
  }
}

TEST_P(DefaultSolids, AFloorThatShakesOrKicksWithinAStepIsFollowed) {
  World shaken = ground(0.5);
  shaken.walls[0].motion = {.velocity = {0.001, 0, 0}, .frequency = 1000};
  addBox(shaken, {0, 0, 0.05}, {0.1, 0.1, 0.05});
  EXPECT_LT(std::abs(after(20, shaken, "").bodies[0].position.x), 2e-6);

  World kicked = space(0);
  kicked.walls.push_back({.motion = {.velocity = {0, 0, 1}, .start = 0.0101, .duration = 2e-4}});
  addBall(kicked, {0, 0, 0.5});
  EXPECT_NEAR(after(20, kicked, "").bodies[0].velocity.z, 1, 1e-5);
}

TEST_P(DefaultSolids, ABlowPassesAlongARowWhoseGapsAreCrossedWithinAStep) {
  for (const auto& [gap, speed] : {std::pair{0.002, 5.0}, {0.001, 10.0}, {1e-4, 1.0}}) {
    World world = space(0, 1);
    for (int i = 0; i < 5; ++i)
      addBall(world, {(0.1 + gap) * i, 0, 0}, {i == 0 ? speed : 0, 0, 0}, 1, 0.05);
    const World end = after(20, world, "");
    for (int i = 0; i < 5; ++i)
      EXPECT_NEAR(end.bodies[i].velocity.x / speed, i == 4 ? 1 : 0, 1e-5) << gap;
  }
}

TEST_P(DefaultSolids, AHeavyBallBouncesOnALightOneToItsOwnHeight) {
  const World end = run(R"(
    plane = [{ point = [0, 0, 0], normal = [0, 0, 1] }]
    world = { gravity = [0, 0, -9.81], friction = 0, restitution = 1 }
    sphere = [{ position = [0, 0, 0.05], radius = 0.05, mass = 1 },
              { position = [0, 0, 0.35], radius = 0.05, mass = 1e4 }])",
                        "until=2");
  const Body& heavy = end.bodies[1];
  EXPECT_NEAR(heavy.position.z + heavy.velocity.z * heavy.velocity.z / (2 * g), 0.35, 1e-3);
}

// Housner's block keeps its angular momentum about the corner that lands.
TEST_P(DefaultSolids, ARockingBlockKeepsWhatHousnerSays) {
  for (const char* step : {"", "dt=1e-4"}) {
    Engine simulation = open(R"(
      plane = [{ point = [0, 0, 0], normal = [0, 0, 1] }]
      world = { gravity = [0, 0, -9.81], friction = 1 }
      box = [{ position = [0, 0, 0.2039925038879466], half_extents = [0.05, 0.1, 0.2], mass = 1, rotation = [0, 5.729577951308233, 0] }])",
                             std::string("until=0.3 ") + step);
    const double before = energyOf(simulation.world()) - 0.2 * g;
    EXPECT_NEAR((energyOf(finished(simulation)) - 0.2 * g) / before, std::pow(1 - 1.5 / 17, 2),
                0.01)
        << step;
  }
}

TEST_P(DefaultSolids, ABeltDoesTwiceTheWorkThatTheBoxOnItKeeps) {
  World world = ground(0.5);
  world.walls[0].motion.velocity = {1, 0, 0};
  addBox(world, {0, 0, 0.1}, {0.3, 0.3, 0.1}, {}, 3);
  const Ledger ledger = after(150, after(150, world, ""), "").ledger;
  EXPECT_NEAR(ledger.work, 3, 1e-4);
  EXPECT_NEAR(ledger.dissipation, 1.5, 1e-4);
  EXPECT_LT(length(ledger.impulse - Vec3d{3, 0, 0}), 1e-4);
}

TEST_P(DefaultSolids, SpheresThatPlungePastEachOtherKeepTheirEnergy) {
  Engine simulation = open(R"(
    options = { G = 1 }
    sphere = [{ position = [0, 0, 0], radius = 1e-4, mass = 1 },
              { position = [1, 0, 0], velocity = [0, 0.1, 0], radius = 1e-4, mass = 1e-3 }])",
                           "until=2.2");
  finished(simulation);
  EXPECT_NEAR(simulation.readingsOf(simulation.measureDiagnostics()).energyError, 0, 1e-3);
}

}  // namespace
}  // namespace lockstep::test
