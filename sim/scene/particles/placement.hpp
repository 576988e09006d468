#pragma once

#include "sim/core/world.hpp"
#include "sim/device/rotation.hpp"

namespace lockstep {

// A system is scaled and tilted about its centre of mass, and then moved.
struct Placement {
  Vec3d offset{};
  Vec3d velocity{};
  Quaternion<double> tilt{0, 0, 0, 1};
  double massScale = 1;
  double sizeScale = 1;
  double gravityScale = 1;  // the scene's G, over the G that the system was made for
};

// Appends a system. Its internal speeds are scaled so that its orbits keep their shapes. Its ids
// and system numbers continue from the world's, and its bodies keep their names.
void addSystem(World& world, const World& system, const Placement& placement);

}  // namespace lockstep
