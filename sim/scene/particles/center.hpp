#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

// The velocity of the centre of mass.
inline Vec3d driftOf(const World& world) {
  const double mass = totalMass(world);
  Vec3d drift{};
  if (mass == 0) return drift;
  for (const Body& body : world.bodies) drift += (body.mass / mass) * body.velocity;
  return drift;
}

// Takes out the offset and the drift that random sampling leaves.
inline void moveToCenterOfMassFrame(World& world) {
  const Vec3d center = centerOfMass(world);
  const Vec3d drift = driftOf(world);
  for (Body& body : world.bodies) {
    body.position -= center;
    body.velocity -= drift;
  }
}

}  // namespace lockstep
