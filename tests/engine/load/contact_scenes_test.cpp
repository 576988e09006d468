// The built-in scenes with contact, and scene files that are run.
#include <fmt/core.h>

#include <algorithm>

#include "engine/io/scene/scene_file.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/overlap.hpp"

namespace lockstep::test {
namespace {

class ContactScenes : public InScratchFolder {
 protected:
  RunSpec load(const std::string& input, const std::string& options = "") {
    return loadScene(input, parse("backend=cpu threads=1 " + options), platforms_);
  }
  Engine start(const std::string& input, const std::string& options = "") {
    return {platforms_, load(input, options)};
  }

  // Its average over the steps of the last row.
  static double lastReading(Engine& engine, std::string_view name, std::string_view quantity) {
    for (const MeasureSeries& each : engine.measures().series) {
      if (each.name == name && each.quantity == quantity) return each.values.back();
    }
    throw std::out_of_range(fmt::format("no {} of {} is measured", quantity, name));
  }

 private:
  Platforms platforms_;
};

TEST_F(ContactScenes, AMassTooLargeForAFloatGivesNoLagrangianRadii) {
  write("heavy.toml", "[[sphere]]\nposition = [1, 0, 0]\nradius = 1\nmass = 1e150");
  EXPECT_THAT(start("heavy.toml").measureDiagnostics().lagrangianRadii, testing::Each(0.0));
}

TEST_F(ContactScenes, BodiesResizesTheRandomPartsOfAFile) {
  write("mixed.toml", R"(
    options = { dt = 0.5 }
    sphere = [{ position = [0, 0, 50], radius = 1, mass = 1 }]
    pile = [{ count = 10 }]
    rubble = [{ count = 7, center = [0, 0, 30], radius = 1 }]
    fill = [{ count = 20, radius = 0.01, ball = { center = [0, 0, 20], radius = 0.06 } }])");
  for (const int bodies : {1, 2, 31, 33, 38, 5000})
    EXPECT_EQ(load("mixed.toml", fmt::format("bodies={}", bodies)).world.count(), bodies);
  EXPECT_TRUE(sameBits(load("mixed.toml").world, load("mixed.toml", "bodies=38").world));
  EXPECT_FALSE(sameBits(load("mixed.toml").world, load("mixed.toml", "seed=2").world));
  EXPECT_DOUBLE_EQ(load("mixed.toml", "bodies=297").options.settings.dt, 0.25);
  EXPECT_EQ(load("mixed.toml", "bodies=297 dt=0.5").options.settings.dt, 0.5);
  EXPECT_THAT(failureOf([&] { load("mixed.toml", "bodies=0"); }),
              HasSubstr("mixed.toml: bodies must be at least 1"));
  EXPECT_THAT(failureOf([&] { load("cradle", "bodies=6"); }),
              HasSubstr("cradle: it holds 5 bodies"));

  write("own.toml", "options = { bodies = 9, seed = 4 }\npile = [{ count = 3 }]");
  EXPECT_EQ(load("own.toml").world.count(), 9);
  EXPECT_TRUE(sameBits(load("own.toml").world, readScene("own.toml").world));
}

TEST_F(ContactScenes, InletsAndRollingFrictionShrinkWithTheGrains) {
  write("poured.toml", R"(
    world = { rolling_friction = 0.002 }
    fill = [{ count = 5, radius = 0.01, ball = { center = [0, 0, 0], radius = 1 } }]
    [[inlet]]
    ball = { center = [0, 0, 3], radius = 1 }
    radius = 0.02
    rate = 3
    count = 10)");
  const World world = load("poured.toml", "bodies=40").world;
  EXPECT_DOUBLE_EQ(world.material(0).surface.rolling, 0.001);
  EXPECT_DOUBLE_EQ(world.inlets.at(0).grains.largestRadius, 0.01);
  EXPECT_NEAR(world.inlets.at(0).rate, 24, 1e-12);
  EXPECT_EQ(world.inlets.at(0).count, 80);
}

TEST_F(ContactScenes, StartWithoutOverlapAndEqualTheirCopies) {
  for (const SceneRow& row : builtInScenes()) {
    if (row.generator != nullptr) continue;
    const std::string name(row.variant.name);
    write("copy.toml", sceneText(name));
    const RunSpec scene = load(name);
    if (!scene.world.isRigid()) continue;
    const auto isCompound = [](const RigidBody& each) {
      return each.shape.kind() == ShapeKind::compound;
    };
    if (std::ranges::any_of(scene.world.rigidBodies, isCompound)) {
      Engine simulation = start(name);
      advanced(simulation, 1);
      EXPECT_LT(simulation.contactReport().maxPenetration, 0.01) << name;
    } else {
      EXPECT_FALSE(anyBodiesOverlap(scene.world)) << name;
    }
    EXPECT_TRUE(sameBits(scene.world, load("copy.toml").world)) << name;
    if (!scene.options.bodies) continue;
    const auto placed = name == "shear" ? 9 : 0;
    for (const int bodies : {placed, placed + 1, 31, 3000}) {
      const std::string size = fmt::format("bodies={}", bodies);
      const RunSpec resized = load(name, size);
      const RunSpec copy = load("copy.toml", size);
      EXPECT_EQ(resized.world.count(), bodies) << name;
      EXPECT_TRUE(sameBits(resized.world, copy.world)) << name;
      EXPECT_EQ(resized.options.settings.dt, copy.options.settings.dt) << name;
    }
  }
  EXPECT_THAT(failureOf([] { sceneText("galaxies"); }),
              HasSubstr("there are cluster, stream, pile, avalanche"));
}

TEST_F(ContactScenes, ThePyramidStandsUntilItIsHit) {
  Engine simulation = start("pyramid");
  const World begin = simulation.world();
  const auto largestShift = [&](const World& now) {
    double largest = 0;
    for (int box = 0; box < begin.count() - 1; ++box)
      largest = std::max(largest, length(now.bodies[box].position - begin.bodies[box].position));
    return largest;
  };
  EXPECT_LT(largestShift(advanced(simulation, 200)), 2e-3);
  EXPECT_GT(largestShift(advanced(simulation, 120)), 0.3);
}

TEST_F(ContactScenes, EachDominoTopplesTheNext) {
  Engine simulation = start("dominoes");
  const World world = advanced(simulation, 360);
  for (int i = 0; i < 10; ++i) EXPECT_LT(world.bodies[i].position.z, 0.15) << i;
  EXPECT_NEAR(world.bodies.back().position.z, 0.2, 1e-3);
}

TEST_F(ContactScenes, TheCradlePassesItsSwingOnWhileTheMiddleRests) {
  Engine simulation = start("cradle");
  const World begin = simulation.world();
  advanced(simulation, 16000);
  double highest = 0;
  for (int viewSettings = 0; viewSettings < 30; ++viewSettings) {
    const World world = advanced(simulation, 200);
    highest = std::max(highest, world.bodies[4].position.z);
    EXPECT_LT(length(world.bodies[2].position - begin.bodies[2].position), 0.02);
  }
  EXPECT_NEAR(highest, begin.bodies[0].position.z, 0.01);
}

TEST_F(ContactScenes, TheHourglassDrainsAndTurnsOverWithAllItsGrains) {
  Engine simulation = start("hourglass", "bodies=60 at=400:event=turn");
  const World drained = advanced(simulation, 400);
  for (const Body& grain : drained.bodies) ASSERT_LT(grain.position.z, -0.9);
  EXPECT_GT(centerOfMass(advanced(simulation, 360)).z, 0);
  const Region glass = Region::inside(drained.walls.at(0), -1.2, 1.2);
  for (const Body& grain : advanced(simulation, 300).bodies)
    ASSERT_TRUE(glass.holds(grain.position, 0.03));
}

TEST_F(ContactScenes, TheDrumCarriesItsGrainsUpOneSide) {
  Engine simulation = start("drum", "bodies=90");
  EXPECT_LT(centerOfMass(advanced(simulation, 400)).x, -0.15);
}

TEST_F(ContactScenes, TheRubblePilesHoldTogetherUntilTheyMeet) {
  Engine simulation = start("rubble", "bodies=160");
  const World world = advanced(simulation, 120);
  for (int i = 0; i < world.count(); ++i) {
    const Vec3d drift{world.rigidBodies[i].material == 1 ? 0.8 : -1.55, 0, 0};
    ASSERT_LT(length(world.bodies[i].velocity - drift), 0.6) << i;
  }
}

TEST_F(ContactScenes, TheHeapGrowsByWhatIsPouredOnIt) {
  Engine simulation = start("heap", "bodies=40");
  const World world = advanced(simulation, 300);
  EXPECT_EQ(world.inlets[0].added, 58);
  EXPECT_EQ(world.count() + world.outlets[0].removed, 40 + 58);
  EXPECT_GT(lastReading(simulation, "heap", "mass"), 0.7 * totalMass(world));
}

TEST_F(ContactScenes, TheArchStandsThenRocksAndFalls) {
  Engine simulation = start("arch");
  const auto crownAfter = [&](int steps) { return advanced(simulation, steps).bodies[8].position; };
  const Vec3d crown = crownAfter(0);
  EXPECT_LT(length(crownAfter(240) - crown), 1e-3);
  EXPECT_NEAR(crownAfter(500).z, crown.z, 0.1);
  EXPECT_LT(crownAfter(1300).z, 0.5);
}

TEST_F(ContactScenes, TheScrewPushesGrainsOutOfItsTrough) {
  Engine simulation = start("conveyor", "bodies=60 measures-every=120");
  const World world = advanced(simulation, 240);
  EXPECT_GT(lastReading(simulation, "flow", "count"), 3);
  EXPECT_LT(lastReading(simulation, "screw", "fx"), 0);
  EXPECT_GT(lastReading(simulation, "screw", "tx"), 0);
  for (const Body& grain : world.bodies)
    EXPECT_TRUE(grain.position.z > -0.25 || grain.position.x > 1.95) << grain.id;
}

TEST_F(ContactScenes, TheShearedGrainsCarryTheLoadOfTheLidAndDragIt) {
  Engine simulation = start("shear", "bodies=130 measures-every=60");
  advanced(simulation, 420);
  EXPECT_NEAR(lastReading(simulation, "press", "fz"), -960, 20);
  EXPECT_LT(lastReading(simulation, "press", "fx"), -100);
}

TEST_F(ContactScenes, TheCrankDrivesItsCarriageAndTheChainHolds) {
  Engine simulation = start("chain");
  const World world = advanced(simulation, 600);
  const double angle = world.joints[0].state.coordinate;
  EXPECT_NEAR(angle, 6 * 1.2, 0.1);
  EXPECT_NEAR(
      world.bodies[3].position.x,
      -0.85 + 0.15 * std::cos(angle) + std::sqrt(0.49 - std::pow(0.15 * std::sin(angle), 2)), 1e-4);
  EXPECT_LT(largestJointError(world), 1e-3);
}

}  // namespace
}  // namespace lockstep::test
