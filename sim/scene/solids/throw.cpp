#include "sim/scene/solids/throw.hpp"

#include <algorithm>

namespace lockstep {
namespace {

// Moves a point out of all planes. A plane is a solid half-space, and the camera is often behind
// one.
Vec3d inFrontOfPlanes(const World& world, double time, Vec3d point, double clearance) {
  for (int pass = 0; pass < 8; ++pass) {
    for (const Wall& wall : world.walls) {
      if (wall.kind != WallKind::plane || time >= wall.until) continue;
      const Displacement moved = wall.motion.at(time);
      const Vec3d normal = rotated(wall.axis, moved.rotation);
      const double height = dot(point - moved.place(wall.point), normal);
      if (height < clearance) point += (clearance - height) * normal;
    }
  }
  return point;
}

}  // namespace

Grain grainLikeThoseOf(const World& world, double radius) {
  constexpr int mostSampled = 4096;
  std::vector<int> bySize;
  for (int i = 0; i < world.count(); i += world.count() / mostSampled + 1) {
    if (world.bodies[i].mass > 0 && !world.rigidBodies[i].shape.isPoint()) bySize.push_back(i);
  }
  if (bySize.empty()) return {radius, 1000};
  const auto sizeOf = [&](int body) { return world.rigidBodies[body].shape.outerRadius(); };
  const auto typical = bySize.begin() + std::ssize(bySize) / 2;
  std::ranges::nth_element(bySize, typical, {}, sizeOf);
  return {std::clamp(radius, 0.6 * sizeOf(*typical), 3.5 * sizeOf(*typical)),
          world.bodies[*typical].mass / world.rigidBodies[*typical].shape.volume()};
}

Vec3d freePlaceNear(const World& world, BackendReadout& backend, Vec3d point, double radius) {
  constexpr int mostLifts = 1000;
  const double fall = length(world.field);
  const Vec3d up = fall > 0 ? (-1 / fall) * world.field : Vec3d{0, 0, 1};
  point = inFrontOfPlanes(world, backend.motionTime(), point, 1.1 * radius);
  for (int lifts = 0; lifts < mostLifts; ++lifts) {
    double lift = 0;
    for (const PlacedSolid& near : backend.solidsNear(Zone::ball(point, radius))) {
      const Vec3d own = rotated(point - near.position, inverse(near.orientation));
      const Shape<double>& shape = near.shape;
      const Vec3d beyond{std::fdim(std::abs(own.x), shape.halfExtents.x),
                         std::fdim(std::abs(own.y), shape.halfExtents.y),
                         std::fdim(std::abs(own.z), shape.halfExtents.z)};
      const double gap =
          shape.isCompound() ? length(own) - shape.outerRadius() : length(beyond) - shape.radius;
      if (gap < radius && !shape.isPoint()) lift = std::max({lift, radius - gap, 0.25 * radius});
    }
    if (lift == 0) break;
    point += lift * up;
  }
  return point;
}

ThrownBall thrownBall(const World& world, BackendReadout& backend, Vec3d from, Vec3d target,
                      double dt) {
  const auto [radius, density] = grainLikeThoseOf(world, length(target - from) / 30);
  // At the camera itself it would fill the picture.
  const double ahead = std::min(0.25, 8 * radius / std::max(length(target - from), radius));
  const Vec3d start = freePlaceNear(world, backend, from + ahead * (target - from), radius);
  const double fall = length(world.field);
  const double distance = std::max(length(target - start), radius);
  const double fastest = 0.5 * radius / dt;
  const double speed = fall > 0 ? std::min(2 * std::sqrt(fall * distance), fastest) : fastest / 2;
  const double flight = distance / speed;
  const Vec3d velocity = (1 / flight) * (target - start) - (flight / 2) * world.field;
  return {radius, density * Shape<double>::sphere(radius).volume(), start, velocity};
}

}  // namespace lockstep
