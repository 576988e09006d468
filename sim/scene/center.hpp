#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

// Takes out the offset and the drift that random sampling leaves.
inline void moveToCenterOfMassFrame(World& world) {
  const double mass = totalMass(world);
  const Vec3d center = centerOfMass(world);
  Vec3d drift{};
  for (const Body& body : world.bodies) drift += (body.mass / mass) * body.velocity;
  for (Body& body : world.bodies) {
    body.position -= center;
    body.velocity -= drift;
  }
}

}  // namespace lockstep
