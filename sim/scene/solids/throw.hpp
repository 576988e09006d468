#pragma once

#include "lockstep/scene.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// A ball that flies from `from`, or from the nearest free place, through `target`. Its size,
// mass and speed suit the world, and a step of `dt`.
Solid thrownBall(const World& world, Vec3d from, Vec3d target, double dt);

}  // namespace lockstep
