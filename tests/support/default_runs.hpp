// Point masses that run as a table of them would, with whatever Lockstep chooses.
#pragma once

#include "engine/load/physics_chooser.hpp"
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/particles/placement.hpp"
#include "sim/scene/random.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {

// `sampled` makes them a simulation code's particles.
inline RunSpec withDefaults(Platforms& platforms, World world, const std::string& options,
                            bool sampled = false) {
  const Layer user = parse(options);
  RunSpec scene{.input = "test", .world = std::move(world), .options = optionsFrom(user)};
  chooseMissingPhysics(scene, sampled, platforms);
  return scene;
}

struct Finished {
  World world;
  Sample last;
  Settings settings;
};

inline Finished finished(Platforms& platforms, RunSpec scene) {
  Engine simulation(platforms, std::move(scene));
  World world = advanced(simulation, INT32_MAX);
  return {std::move(world), simulation.measure(), simulation.plan().settings};
}

inline World placed(const World& system, const Placement& placement) {
  World world;
  addSystem(world, system, placement);
  return world;
}

// A body on a circular orbit about the first, in the xy plane.
inline void addSatellite(World& world, double gravitationalConstant, double mass, double radius,
                         double angle) {
  const Body host = world.bodies.front();
  const double speed = std::sqrt(gravitationalConstant * (host.mass + mass) / radius);
  const Vec3d outward{std::cos(angle), std::sin(angle), 0};
  world.add({.mass = mass,
             .position = host.position + radius * outward,
             .velocity = host.velocity + speed * cross({0, 0, 1}, outward)});
}

}  // namespace lockstep::test
