// Random scenes of solids at the default settings, against a far finer run and against themselves.
#include "engine/load/solid_chooser.hpp"
#include "sim/core/units/world_units.hpp"
#include "tests/support/for_all.hpp"
#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {
namespace {

class SolidsProperty : public OnBackend {
 protected:
  World runUntil(double time, World world, const std::string& options = "") {
    const Layer user = parse("G=0 backend=" + GetParam() + " " + options);
    RunSpec scene{.world = std::move(world), .options = optionsFrom(user)};
    scene.options.until = time;
    chooseMissingForSolids(scene);
    Engine simulation(platforms(), std::move(scene));
    while (!simulation.atEnd()) simulation.advance(50);
    return simulation.currentWorld();
  }
};
LOCKSTEP_ON_BOTH_BACKENDS(SolidsProperty);

constexpr double bodySize = 0.05;
constexpr double duration = 0.06;

// Of the first `count` bodies.
double largestGap(const World& a, const World& b, Vec3d Body::*quantity, int count) {
  double largest = 0;
  for (int i = 0; i < count; ++i)
    largest = std::max(largest, length(a.bodies[i].*quantity - b.bodies[i].*quantity));
  return largest;
}

// A body flies at another, which may lie on a floor. A longer story would be chaotic.
World anyEncounter() {
  World world = space(anyOf<double>({0, 0.2, 0.6}), anyOf<double>({0, 0.5, 1}));
  const bool onFloor = anyFlag();
  const Vec3d from = normalized(anyVector(1) + Vec3d{0, 0, 1.5});
  if (onFloor) {
    world.walls.push_back({.point = {0, 0, -bodySize}});
    world.field = {0, 0, -g};
  }
  world.add({.mass = anySize(0.3, 3)}, anyRigidBody(bodySize, onFloor));
  world.add({.mass = 1,
             .position = 3.5 * bodySize * from + anyVector(0.2 * bodySize),
             .velocity = -anyReal(2, 4) * from},
            anyRigidBody(bodySize, true));
  return world;
}

TEST_P(SolidsProperty, AnEncounterEndsAsInAFarFinerRunInDouble) {
  forAll(25, [&] {
    const World world = anyEncounter();
    const World fine = runUntil(duration, world, "precision=double dt=2e-5 tol=1e-9");
    const World usual = runUntil(duration, world);
    RC_ASSERT(largestGap(usual, fine, &Body::position, 2) < 0.05 * bodySize);
    RC_ASSERT(largestGap(usual, fine, &Body::velocity, 2) < 0.1);
  });
}

TEST_P(SolidsProperty, AnEncounterIsTheSameMovedAndBoosted) {
  forAll(25, [&] {
    const World world = anyEncounter();
    const Vec3d shift = anyVector(1e6);
    const Vec3d boost = anyVector(1e4);
    World other = world;
    for (Body& body : other.bodies) {
      body.position += shift;
      body.velocity += boost;
    }
    for (Wall& wall : other.walls) {
      wall.point += shift;
      wall.motion.velocity = boost;
    }
    other = runUntil(duration, other);
    for (Body& body : other.bodies) body.position -= shift + duration * boost;
    RC_ASSERT(largestGap(other, runUntil(duration, world), &Body::position, 2) < 1e-3 * bodySize);
  });
}

TEST_P(SolidsProperty, AnEncounterIsTheSameInOtherUnits) {
  forAll(25, [&] {
    const World world = anyEncounter();
    const double length = anySize(1e-6, 1e6);
    const double time = anyOf<double>({1e-4, 0.1, 1, 10});
    World other = world;
    convertUnits(other,
                 {.length = length, .mass = anySize(1e-20, 1e20), .velocity = length / time});
    other = runUntil(duration * time, other);
    for (Body& body : other.bodies) body.position = (1 / length) * body.position;
    RC_ASSERT(largestGap(other, runUntil(duration, world), &Body::position, 2) < 0.05 * bodySize);
  });
}

TEST_P(SolidsProperty, AnEncounterIsTheSameAmongDistantBystanders) {
  forAll(15, [&] {
    const World world = anyEncounter();
    World joined = world;
    for (int left = anyInt(1, 30); left > 0; --left) {
      joined.add(
          {.mass = anySize(0.1, 100), .position = {100.0 * left, 0, 1}, .velocity = anyVector(50)},
          anyRigidBody(anySize(bodySize, 0.5)));
    }
    RC_ASSERT(largestGap(runUntil(duration, joined), runUntil(duration, world), &Body::position,
                         2) < 0.05 * bodySize);
  });
}

TEST_P(SolidsProperty, BodiesThatRattleInAClosedJarStayInsideAndGainNoEnergy) {
  forAll(20, [&] {
    World world = space(anyOf<double>({0, 0.3, 1}), anyOf<double>({0, 0.5, 0.9, 1}));
    world.walls.push_back({.kind = WallKind::vessel,
                           .profile = {{0, -0.35}, {0.12, -0.35}, {0.15, 0.35}, {0, 0.35}}});
    const double speed = anySize(0.1, 100);
    for (int i = -1; i <= 1; ++i) {
      RigidBody rigidBody = anyRigidBody(bodySize);
      rigidBody.angularVelocity = anyVector(speed / bodySize);
      world.add(
          {.mass = anySize(0.3, 3), .position = {0, 0, 0.22 * i}, .velocity = anyVector(speed)},
          rigidBody);
    }
    double least = kineticEnergy(world);
    for (int viewSettings = 1; viewSettings <= 10; ++viewSettings) {
      world = runUntil(0.05 * viewSettings / speed, world);
      RC_ASSERT(kineticEnergy(world) < 1.0001 * least);
      least = std::min(least, kineticEnergy(world));
      for (const Body& body : world.bodies) {
        RC_ASSERT(std::abs(body.position.z) < 0.35);
        RC_ASSERT(std::hypot(body.position.x, body.position.y) < 0.15);
      }
    }
  });
}

}  // namespace
}  // namespace lockstep::test
