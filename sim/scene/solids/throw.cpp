#include "sim/scene/solids/throw.hpp"

#include <algorithm>

namespace lockstep {
namespace {

// Moves a point out of all planes. A plane is a solid half-space, and the camera is often behind
// one.
Vec3d inFrontOfPlanes(const World& world, Vec3d point, double clearance) {
  for (int pass = 0; pass < 8; ++pass) {
    for (const Wall& wall : world.walls) {
      if (wall.kind != WallKind::plane) continue;
      const Displacement moved = wall.motion.at(world.motionTime);
      const Vec3d normal = rotated(wall.axis, moved.rotation);
      const double height = dot(point - moved.place(wall.point), normal);
      if (height < clearance) point += (clearance - height) * normal;
    }
  }
  return point;
}

// If a ball at `point` overlaps a body, moves it along `up` past every body near that line.
Vec3d clearOfBodies(const World& world, Vec3d point, double radius, Vec3d up) {
  double lift = 0;
  bool blocked = false;
  for (int i = 0; i < world.count(); ++i) {
    const Vec3d to = world.bodies[i].position - point;
    const double reach = radius + world.rigidBodies[i].shape.outerRadius();
    blocked = blocked || length(to) < reach;
    if (length(cross(to, up)) < reach) lift = std::max(lift, dot(to, up) + reach);
  }
  return blocked ? point + lift * up : point;
}

}  // namespace

Solid thrownBall(const World& world, Vec3d from, Vec3d target, double dt) {
  std::vector<int> bySize;
  for (int i = 0; i < world.count(); ++i) {
    if (world.bodies[i].mass > 0 && !world.rigidBodies[i].shape.isPoint()) bySize.push_back(i);
  }
  const auto sizeOf = [&](int body) { return world.rigidBodies[body].shape.outerRadius(); };
  double radius = length(target - from) / 30;
  double density = 1000;
  if (!bySize.empty()) {
    const auto typical = bySize.begin() + std::ssize(bySize) / 2;
    std::nth_element(bySize.begin(), typical, bySize.end(),
                     [&](int a, int b) { return sizeOf(a) < sizeOf(b); });
    radius = std::clamp(radius, 0.6 * sizeOf(*typical), 3.5 * sizeOf(*typical));
    density = world.bodies[*typical].mass / world.rigidBodies[*typical].shape.volume();
  }

  const double fall = length(world.field);
  const Vec3d up = fall > 0 ? (-1 / fall) * world.field : Vec3d{0, 0, 1};
  const Vec3d start = clearOfBodies(world, inFrontOfPlanes(world, from, 1.1 * radius), radius, up);
  const double distance = std::max(length(target - start), radius);
  const double fastest = 0.5 * radius / dt;
  const double speed = fall > 0 ? std::min(2 * std::sqrt(fall * distance), fastest) : fastest / 2;
  const double flight = distance / speed;
  const Vec3d velocity = (1 / flight) * (target - start) - (flight / 2) * world.field;
  return {.shape = SphereShape{radius},
          .mass = density * Shape<double>::sphere(radius).volume(),
          .position = {start.x, start.y, start.z},
          .velocity = {velocity.x, velocity.y, velocity.z}};
}

}  // namespace lockstep
