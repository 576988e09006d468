// What should be in the picture of a world of solids, now and as it runs.
#pragma once

#include <vector>

#include "sim/core/world.hpp"

namespace lockstep {

struct Landmark {
  Vec3d center;
  double radius;
};
using Landmarks = std::vector<Landmark>;

// There is always at least one.
Landmarks solidLandmarks(const World& world);

Box3d boundsAround(const Landmarks& landmarks);
// A bounding ball, centred on their bounding box.
Landmark ballAround(const Landmarks& landmarks);

// Around its landmarks.
Box3d boundsOf(const World& world);
// Around a vessel or a mesh, wherever its motion takes it.
Box3d boundsOf(const Wall& wall);

}  // namespace lockstep
