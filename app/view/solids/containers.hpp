// Tells the meshes that would hide grains, such as a hopper or a drum, from those that can be drawn
// opaque, such as a plate or a screw. A mesh's triangles may face either way, so it casts rays.
#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

// For each wall, whether it is a vessel, or a mesh with an inside that grains may be in.
std::vector<bool> findContainers(const World& world);

}  // namespace lockstep
