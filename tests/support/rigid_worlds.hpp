// Small worlds of solids, and a fixture that runs them under every solver.
#pragma once

#include "sim/scene/solids/piles.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {

inline constexpr double g = 9.81;

class WithContact : public OnBackend {
 protected:
  // In double, with a converged solver.
  static std::string exactly(const std::string& solver = "auto") {
    return "precision=double dt=0.001 tol=1e-11 iterations=2000 substeps=50 solver=" + solver + " ";
  }

  void forEachSolver(const std::function<void(const std::string&)>& check) {
    for (const std::string& solver : variants(Axis::solver)) {
      SCOPED_TRACE(solver);
      check(exactly(solver));
    }
  }
};

inline World space(double friction, double restitution = 0) {
  return {.materials = {{{friction, restitution}}}};
}

inline World ground(double friction, double restitution = 0) {
  World world = space(friction, restitution);
  world.walls.emplace_back();
  world.field = {0, 0, -g};
  return world;
}

inline void addBall(World& world, Vec3d position, Vec3d velocity = {}, double mass = 1,
                    double radius = 0.5) {
  world.add({.mass = mass, .position = position, .velocity = velocity},
            {.shape = Shape<double>::sphere(radius)});
}

inline void addBox(World& world, Vec3d position, Vec3d halfExtents, Vec3d velocity = {},
                   double mass = 1) {
  world.add({.mass = mass, .position = position, .velocity = velocity},
            {.shape = Shape<double>::box(halfExtents)});
}

inline void fixLastBody(World& world, const Motion& motion = {}) {
  world.kinematicBodies.push_back({world.count() - 1, world.bodies.back().position,
                                   world.rigidBodies.back().orientation, motion});
}

inline void hang(World& world, int body, Vec3d anchor, double length, const Motion& motion = {}) {
  world.walls.push_back({.point = anchor, .kind = WallKind::anchor, .motion = motion});
  world.joints.push_back(ropeOf(world, static_cast<int>(world.walls.size()) - 1, body, length));
}

inline World makePile(int bodies, std::uint64_t seed) {
  World world = space(0.5);
  world.field = {0, 0, -g};
  addPile(world, {.count = bodies}, seed);
  return world;
}

// A pile that is being shaken, so that contacts stick, slide and open. Its frictions differ, since
// one for all would hide a wrong index.
inline World stirredPile(int bodies) {
  World world = makePile(bodies, 3);
  for (int i = 1; i < 7; ++i) world.materials.push_back({{0.15 * i, 0}});
  for (int i = 0; i < bodies; ++i) {
    Body& body = world.bodies[i];
    body.velocity = 0.3 * cross({0.2, 0.1, 1}, body.position) + Vec3d{0.1, 0, -0.1};
    world.rigidBodies[i].material = i % 7;
  }
  return world;
}

// The same with every kind of shape in it, each a little larger than the sphere that it replaces.
inline World mixedPile(int bodies) {
  World world = stirredPile(bodies);
  for (int i = 0; i < bodies; ++i) {
    Shape<double>& shape = world.rigidBodies[i].shape;
    const double r = shape.radius;
    if (i % 3 == 1) shape = Shape<double>::capsule(0.9 * r, 0.3 * r);
    if (i % 3 == 2) shape = Shape<double>::box({0.7 * r, 0.8 * r, 0.9 * r});
  }
  return world;
}

}  // namespace lockstep::test
