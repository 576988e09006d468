#pragma once

#include <span>

#include "sim/core/geometry/compound.hpp"
#include "sim/scene/random.hpp"

namespace lockstep {

// Points inside the hull are dropped. Throws InputError if it has no volume.
ConvexPart convexHullOf(std::span<const Vec3d> points);

// A stone with exactly so many vertices, at random on an ellipsoid that is `elongation` times as
// long as it is thick.
ConvexPart randomStone(int vertices, double elongation, Random& random);

}  // namespace lockstep
