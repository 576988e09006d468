#pragma once

#include <algorithm>
#include <span>

#include "sim/scene/random.hpp"
#include "sim/scene/solids/ball_grid.hpp"
#include "sim/scene/solids/region.hpp"

namespace lockstep {

// Tries random places in a region for a ball that meets no wall, and no body of the grid.
// clearanceTo(body, place) is the distance to one of those.
template <class ClearanceTo>
std::optional<Vec3d> findFreePlace(double radius, const Region& region, const BallGrid& grid,
                                   std::span<const Wall> walls, int attempts, Random& random,
                                   ClearanceTo clearanceTo) {
  const Vec3d room = region.halfExtents - Vec3d{radius, radius, radius};
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Vec3d own = random.pointIn(room);
    const Vec3d place = region.center + rotated(own, region.orientation);
    const auto meetsBody = [&](int body) { return clearanceTo(body, place) < radius; };
    const auto meetsWall = [&](const Wall& wall) {
      return clearance(place, wall, radius) < radius;
    };
    // In a crowd, a body in the place's own cell nearly always settles the matter.
    if (region.holds(own, radius) && !grid.anyNear(place, 0, meetsBody) &&
        !grid.anyNear(place, radius, meetsBody) && std::ranges::none_of(walls, meetsWall))
      return place;
  }
  return std::nullopt;
}

}  // namespace lockstep
