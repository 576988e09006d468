// The walls, as the renderer takes them.
#pragma once

#include "render/scenery.hpp"
#include "sim/core/backend.hpp"

namespace lockstep {

void addWalls(render::Scenery& scenery, const World& world, const DisplayMapping& mapping);

inline bool isUpright(const Wall& wall) { return std::abs(wall.axis.z) < 0.5; }

// The walls' poses at `time`, which is on the same clock as World::motionTime.
std::vector<render::WallPose> wallPosesAt(const World& world, double time,
                                          const DisplayMapping& mapping);

}  // namespace lockstep
