#include "sim/scene/solids/region.hpp"

#include <algorithm>
#include <span>

namespace lockstep {
namespace {

using Outline = std::span<const ProfilePoint<double>>;

Vec3d magnitudes(Vec3d v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

Quaternion<double> turningZTo(Vec3d axis) {
  if (axis.x == 0 && axis.y == 0 && axis.z < 0) return {1, 0, 0, 0};
  return normalized(extend(cross(unitVector<double>(2), axis), 1 + axis.z));
}

double distanceToOutline(ProfilePoint<double> point, Outline outline) {
  double nearest2 = HUGE_VAL;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    const ProfilePoint<double> start = outline[i - 1];
    const Vec3d edge{outline[i].radius - start.radius, outline[i].height - start.height, 0};
    const Vec3d offset{point.radius - start.radius, point.height - start.height, 0};
    const Vec3d away = offset - std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0) * edge;
    nearest2 = std::min(nearest2, dot(away, away));
  }
  return std::sqrt(nearest2);
}

// The even-odd rule: from inside, a ray away from the axis crosses the outline an odd number of
// times.
bool outlineEncloses(ProfilePoint<double> point, Outline outline) {
  bool inside = false;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    const ProfilePoint<double> a = outline[i - 1];
    const ProfilePoint<double> b = outline[i];
    if ((a.height > point.height) == (b.height > point.height)) continue;
    const double share = (point.height - a.height) / (b.height - a.height);
    if (a.radius + share * (b.radius - a.radius) > point.radius) inside = !inside;
  }
  return inside;
}

}  // namespace

Region Region::box(Vec3d center, Vec3d halfExtents, Quaternion<double> orientation) {
  return {.center = center, .orientation = orientation, .halfExtents = halfExtents};
}

Region Region::ball(Vec3d center, double radius) {
  return {.center = center, .halfExtents = {radius, radius, radius}, .isBall = true};
}

Region Region::cylinder(Vec3d center, Vec3d axis, double radius, double halfLength) {
  return {.center = center,
          .orientation = turningZTo(axis),
          .halfExtents = {radius, radius, halfLength},
          .profile = {{radius, -halfLength}, {radius, halfLength}}};
}

Region Region::inside(const Wall& vessel, double lowest, double highest) {
  const double middle = (lowest + highest) / 2;
  Region region{.center = vessel.point + middle * vessel.axis,
                .orientation = turningZTo(vessel.axis)};
  double widest = 0;
  for (const auto& [radius, height] : vessel.profile) {
    region.profile.push_back({radius, height - middle});
    widest = std::max(widest, radius);
  }
  region.halfExtents = {widest, widest, highest - middle};
  return region;
}

bool Region::holds(Vec3d own, double radius) const {
  const Vec3d room = halfExtents - magnitudes(own);
  if (std::min({room.x, room.y, room.z}) < radius) return false;
  if (isBall) return length(own) + radius <= halfExtents.x;
  if (profile.empty()) return true;
  const ProfilePoint<double> point{length(Vec3d{own.x, own.y, 0}), own.z};
  return outlineEncloses(point, profile) && distanceToOutline(point, profile) >= radius;
}

Vec3d Region::worldHalfExtents() const {
  Vec3d sum{};
  for (int axis = 0; axis < 3; ++axis)
    sum +=
        magnitudes(rotated(componentProduct(halfExtents, unitVector<double>(axis)), orientation));
  return sum;
}

double clearance(Vec3d point, const Wall& wall) {
  if (wall.kind == WallKind::rope) return HUGE_VAL;
  const double height = dot(point - wall.point, wall.axis);
  if (wall.kind == WallKind::plane) return height;
  const double radius = length(point - wall.point - height * wall.axis);
  return distanceToOutline({radius, height}, wall.profile) - wall.thickness / 2;
}

double clearance(Vec3d point, const RigidBody& rigidBody, Vec3d position) {
  const Vec3d beyond = magnitudes(rotated(point - position, inverse(rigidBody.orientation))) -
                       rigidBody.shape.halfExtents;
  return length(Vec3d{std::max(beyond.x, 0.0), std::max(beyond.y, 0.0), std::max(beyond.z, 0.0)}) -
         rigidBody.shape.radius;
}

}  // namespace lockstep
