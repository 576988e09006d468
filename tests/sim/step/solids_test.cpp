// Boxes, capsules, materials, and the walls and bodies that move as prescribed.
#include <numbers>

#include "engine/load/definitions.hpp"
#include "sim/core/machinery/wall_loads.hpp"
#include "sim/scene/solids/throw.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

using Solids = WithContact;

// From the textbook's moments of a box, and so with none of the product's.
Vec3d angularMomentumOfBoxes(const World& world) {
  Vec3d sum{};
  for (int i = 0; i < world.count(); ++i) {
    const Body& body = world.bodies[i];
    const RigidBody& rigidBody = world.rigidBodies[i];
    const auto [a, b, c] = 2.0 * rigidBody.shape.halfExtents;
    const Vec3d w = rotated(rigidBody.angularVelocity, inverse(rigidBody.orientation));
    const Vec3d own{(b * b + c * c) * w.x, (a * a + c * c) * w.y, (a * a + b * b) * w.z};
    sum += body.mass *
           (cross(body.position, body.velocity) + (1.0 / 12) * rotated(own, rigidBody.orientation));
  }
  return sum;
}

TEST_P(Solids, ASlidingBoxStopsAfterTheSameDistanceInEveryDirection) {
  forEachSolver([&](const std::string& options) {
    for (const double angle : {0.0, 0.4, std::numbers::pi / 4, 2.0}) {
      const Vec3d along{std::cos(angle), std::sin(angle), 0};
      World world = ground(0.3);
      addBox(world, {0, 0, 0.1}, {0.5, 0.5, 0.1}, 1.5 * along);
      const World end = after(600, world, options);
      const Vec3d expected = 1.5 * 1.5 / (2 * 0.3 * g) * along + Vec3d{0, 0, 0.1};
      EXPECT_LT(length(end.bodies[0].position - expected), 1e-5) << angle;
      EXPECT_LT(length(end.rigidBodies[0].orientation.xyz()), 1e-7) << angle;
      EXPECT_LT(kineticEnergy(end), 1e-18) << angle;
    }
  });
}

TEST_P(Solids, ABoxOnAnInclineDoesNotCreepInAMinuteUnlessItSlides) {
  const double angle = std::atan(0.49);
  forEachSolver([&](const std::string& options) {
    World world = ground(0.5);
    world.field = {g * std::sin(angle), 0, -g * std::cos(angle)};
    addBox(world, {0, 0, 0.1}, {0.4, 0.3, 0.1});
    EXPECT_LT(largestDistance(after(6000, world, options + "dt=0.01"), world, &Body::position),
              1e-9);
    world.materials[0].surface.friction = 0.48;
    EXPECT_NEAR(after(100, world, options).bodies[0].velocity.x,
                0.1 * g * (std::sin(angle) - 0.48 * std::cos(angle)), 1e-9);
  });
}

TEST_P(Solids, AStackOfBoxesStandsAndThenNeedsFewIterations) {
  World world = ground(0.5);
  for (int i = 0; i < 8; ++i) addBox(world, {0.02 * (i % 2), 0, 0.25 + 0.5 * i}, {0.5, 0.4, 0.25});
  world.rigidBodies[5].orientation = rotationBy<double>({0, 0, 0.6});
  Engine simulation = start(world, exactly() + "dt=0.005 tol=1e-8");
  const World end = advanced(simulation, 400);
  EXPECT_LT(largestDistance(end, world, &Body::position), 1e-6);
  EXPECT_LE(simulation.contactReport().solver.iterations, 20);
  EXPECT_NEAR(wallLoads(end)[0].force.z, -8 * g, 1e-5);
  EXPECT_NEAR(wallLoads(end)[0].torque.y, 4 * 0.02 * g, 1e-4);
}

TEST_P(Solids, ACapsuleRollsWithItsOwnMomentOfInertia) {
  // A cylinder of radius 0.2 and length 0.6, and the two halves of a ball.
  const double cylinder = 0.6 / (0.6 + 4 * 0.2 / 3);
  const double inertiaShare = cylinder / 2 + (1 - cylinder) * 0.4;
  forEachSolver([&](const std::string& options) {
    World world = ground(0.6);
    world.field = {0.3 * g, 0, -g};
    world.add({.mass = 3, .position = {0, 0, 0.2}},
              {.shape = Shape<double>::capsule(0.2, 0.3),
               .orientation = rotationBy<double>({std::numbers::pi / 2, 0, 0})});
    const World end = after(300, world, options);
    EXPECT_NEAR(end.bodies[0].velocity.x, 0.3 * 0.3 * g / (1 + inertiaShare), 1e-8);
    EXPECT_NEAR(end.bodies[0].position.z, 0.2, 1e-9);
  });
}

TEST_P(Solids, ABoxTumblesAboutItsMiddleAxisAndKeepsItsEnergyAndAngularMomentum) {
  World world;
  addBox(world, {}, {0.1, 0.3, 0.5});
  world.rigidBodies[0].angularVelocity = {0.01, 6, 0};
  const World end = after(2500, world, exactly());
  const RigidBody& box = end.rigidBodies[0];
  EXPECT_LT(rotated(box.angularVelocity, inverse(box.orientation)).y, -3)
      << "it should have flipped";
  EXPECT_NEAR(kineticEnergy(end) / kineticEnergy(world), 1, 1e-11);
  EXPECT_LT(length(angularMomentumOfBoxes(end) - angularMomentumOfBoxes(world)), 2e-5);
}

TEST_P(Solids, BoxesThatCollideKeepTheirMomentaAndGainNoEnergy) {
  World world = space(0.4, 0.6);
  addBox(world, {0, 0, 0}, {0.3, 0.2, 0.4}, {1, 0.1, 0}, 2);
  addBox(world, {0.8, 0.2, 0.1}, {0.2, 0.3, 0.25}, {-1, 0, 0});
  world.rigidBodies[1].orientation = rotationBy<double>({0.3, 0.5, 0.2});
  forEachSolver([&](const std::string& options) {
    const World end = after(300, world, options);
    EXPECT_GT(length(end.rigidBodies[1].angularVelocity), 0.5);
    EXPECT_LT(length(2.0 * end.bodies[0].velocity + end.bodies[1].velocity - Vec3d{1, 0.2, 0}),
              1e-12);
    EXPECT_LT(length(angularMomentumOfBoxes(end) - angularMomentumOfBoxes(world)), 1e-3);
    EXPECT_LT(kineticEnergy(end), kineticEnergy(world));
  });
}

TEST_P(Solids, EachShapeComesToRestOnEachOtherFixedOne) {
  const std::array shapes{Shape<double>::sphere(0.2), Shape<double>::capsule(0.2, 0.3),
                          Shape<double>::box({0.3, 0.2, 0.25})};
  // On their sides, and crossed.
  const Quaternion<double> alongY = rotationBy<double>({std::numbers::pi / 2, 0, 0});
  const Quaternion<double> alongX =
      composed(alongY, rotationBy<double>({0, 0, std::numbers::pi / 2}));
  for (const Shape<double>& lower : shapes) {
    for (const Shape<double>& upper : shapes) {
      World world = space(0.5);
      world.field = {0, 0, -g};
      world.add({}, {.shape = lower, .orientation = alongY});
      fixLastBody(world);
      world.add({.mass = 2, .position = {0, 0, 0.45}}, {.shape = upper, .orientation = alongX});
      const World end = after(300, world, exactly());
      EXPECT_EQ(end.bodies[0].position, Vec3d{});
      EXPECT_NEAR(end.bodies[1].position.z, 0.4, 1e-3);
      EXPECT_NEAR(wallLoads(end)[0].force.z, -2 * g, 1e-6);
    }
  }
}

TEST_P(Solids, MaterialsMeetWithTheirSmallerValuesOrWithTheirPairs) {
  World world = ground(0.4, 0.5);
  world.materials.insert(world.materials.end(), {{{0.1, 0.9}}, {{0.9, 0.2}}, {{0.1, 0.1}}});
  world.materialPairs.push_back({3, 0, {0.7, 0.8}});
  for (int material = 0; material < 4; ++material) {
    addBox(world, {0, 2.0 * material, 0.1}, {0.5, 0.5, 0.1}, {3, 0, 0});
    addBall(world, {-5, 2.0 * material, 0.5}, {0, 0, -1});
    world.rigidBodies[2 * material].material = world.rigidBodies[2 * material + 1].material =
        material;
  }
  const World end = after(1, world, exactly());
  const std::array<Surface<double>, 4> expected{{{0.4, 0.5}, {0.1, 0.5}, {0.4, 0.2}, {0.7, 0.8}}};
  for (int i = 0; i < 4; ++i) {
    EXPECT_NEAR(end.bodies[2 * i].velocity.x, 3 - 1e-3 * g * expected.at(i).friction, 1e-9) << i;
    EXPECT_NEAR(end.bodies[2 * i + 1].velocity.z, expected.at(i).restitution, 1e-9) << i;
  }
}

TEST_P(Solids, AMovingWallDragsAndStrikes) {
  forEachSolver([&](const std::string& options) {
    World belt = ground(0.5);
    belt.walls[0].motion.velocity = {1, 0, 0};
    addBall(belt, {0, 0, 0.5});
    addBox(belt, {0, 3, 0.1}, {0.3, 0.3, 0.1});
    const World carried = after(300, belt, options);
    EXPECT_NEAR(carried.bodies[0].velocity.x, 2.0 / 7, 1e-9);
    EXPECT_NEAR(carried.bodies[1].velocity.x, 1, 1e-9);

    // The small fixed ball owns its contact, and the large box does not.
    World bat = space(0, 0.5);
    addBall(bat, {-0.62, 0, 0}, {}, 0, 0.1);
    fixLastBody(bat, {.velocity = {2, 0, 0}});
    addBox(bat, {-1.52, 9, 0}, {1, 1, 1}, {}, 0);
    fixLastBody(bat, {.velocity = {2, 0, 0}});
    addBall(bat, {0, 0, 0});
    addBall(bat, {0, 9, 0});
    const World hit = after(100, bat, options);
    EXPECT_NEAR(hit.bodies[0].position.x, -0.42, 1e-12);
    EXPECT_NEAR(hit.bodies[2].velocity.x, 3, 1e-9);
    EXPECT_NEAR(hit.bodies[3].velocity.x, 3, 1e-9);
  });
}

TEST_P(Solids, ATurningPlaneLetsABoxGoAtItsAngleOfFriction) {
  World world = ground(0.4);
  world.walls[0].motion = {.angularVelocity = {0, 0.1, 0}, .start = 0.2};
  addBox(world, {0, 0, 0.05}, {0.3, 0.3, 0.05});
  Engine simulation = start(world, exactly() + "dt=0.002");
  const auto slidesAt = [&](double angle) {
    const auto step = static_cast<std::int64_t>((0.2 + angle / 0.1) / 0.002);
    const World now = advanced(simulation, step - simulation.step());
    return now.contacts.at(0).state == ContactState::sliding &&
           length(now.bodies[0].velocity) > 0.01;
  };
  EXPECT_FALSE(slidesAt(std::atan(0.4) - 0.02));
  EXPECT_TRUE(slidesAt(std::atan(0.4) + 0.02));
}

TEST_P(Solids, ACueTurnsAVesselOverAndWhatIsInItStaysInIt) {
  World world = space(0.3);
  world.field = {0, 0, -g};
  world.walls.push_back({.kind = WallKind::vessel,
                         .motion = {.angularVelocity = {0, std::numbers::pi, 0},
                                    .start = HUGE_VAL,
                                    .duration = 1,
                                    .eased = true,
                                    .onCue = true},
                         .profile = {{0, -0.1}, {0.1, -0.1}, {0.1, 0.5}, {0, 0.5}},
                         .thickness = 0.02});
  addBox(world, {0, 0, -0.06}, {0.04, 0.04, 0.03});
  Engine simulation = start(world, exactly() + "tol=1e-8 at=100:event=turn at=2500:event=turn");
  EXPECT_NEAR(advanced(simulation, 100).bodies[0].position.z, -0.06, 1e-9);
  const World over = advanced(simulation, 2400);
  EXPECT_NEAR(over.bodies[0].position.z, -0.455, 0.02);
  EXPECT_NEAR(wallLoads(over)[0].force.z, -g, 1e-3);
  EXPECT_NEAR(advanced(simulation, 2400).bodies[0].position.z, -0.055, 0.02);
}

TEST_P(Solids, ABallOnARopeSwingsWithAPendulumsPeriod) {
  constexpr double angle = 0.1;
  World world = space(0.5);
  world.field = {0, 0, -g};
  addBall(world, {std::sin(angle), 0, -std::cos(angle)}, {}, 1, 0.1);
  hang(world, 0, {}, 1);
  const double period = 2 * std::numbers::pi / std::sqrt(g) * (1 + angle * angle / 16);
  const World end = after(750, world, exactly() + "dt=" + std::to_string(period / 1000));
  EXPECT_NEAR(end.bodies[0].position.x, 0, 2e-4);
  EXPECT_NEAR(end.bodies[0].velocity.x, std::sqrt(2 * g * (1 - std::cos(angle))), 1e-3);
  EXPECT_NEAR(wallLoads(end)[0].force.z, -g * (3 - 2 * std::cos(angle)), 2e-3);
}

TEST_P(Solids, OverlappedBoxesPartAndLevelWithoutGainingSpeed) {
  World world = space(0.5);
  world.walls.emplace_back();
  addBox(world, {0, 0, 0.05}, {0.5, 0.4, 0.2});
  addBox(world, {0.1, 0, 0.3}, {0.3, 0.3, 0.2});
  world.rigidBodies[0].orientation = rotationBy<double>({0.1, 0.05, 0});
  Engine simulation = start(world, exactly());
  EXPECT_EQ(kineticEnergy(advanced(simulation, 200)), 0);
  EXPECT_LT(simulation.contactReport().maxPenetration, 0.005);
}

TEST_P(Solids, AThrownBallEntersTheBinAndThePileKeepsItsForces) {
  Engine simulation = start(makePile(60, 1), "dt=0.002 substeps=10 iterations=50");
  const World before = advanced(simulation, 200);
  const auto [radius, mass, position, velocity] =
      thrownBall(simulation.world(), simulation.backend(), {3, -4, 2}, {0, 0, 0.2}, 0.002);
  simulation.edit({.added = {{{.mass = mass, .position = position, .velocity = velocity},
                              {.shape = Shape<double>::sphere(radius)}}}});
  EXPECT_NEAR(wallLoads(simulation.currentWorld())[0].force.z / wallLoads(before)[0].force.z, 1,
              1e-6);
  const World end = advanced(simulation, 1500);
  ASSERT_EQ(end.count(), 61);
  EXPECT_LT(end.bodies[60].position.z, 0.8);
  EXPECT_LT(simulation.contactReport().maxPenetration, 0.05);
}

TEST_P(Solids, ALoadedWorldGoesOnWithTheSameBits) {
  World world = mixedPile(40);
  world.walls[0].motion = {.velocity = {0.1, 0, 0.05}, .frequency = 5};
  addBall(world, {0, 0, 0.5}, {0, 0, -1}, 20, 0.2);
  for (const std::string& solver : variants(Axis::solver)) {
    const std::string options = "precision=double dt=0.002 iterations=20 solver=" + solver;
    EXPECT_TRUE(sameBits(after(15, after(15, world, options), options), after(30, world, options)))
        << solver;
  }
}

LOCKSTEP_ON_BOTH_BACKENDS(Solids);

}  // namespace
}  // namespace lockstep::test
