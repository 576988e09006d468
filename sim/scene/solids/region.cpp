#include "sim/scene/solids/region.hpp"

#include <algorithm>
#include <span>

namespace lockstep {
namespace {

using Outline = std::span<const ProfilePoint<double>>;

Vec3d magnitudes(Vec3d v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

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

Quaternion<double> turningZTo(Vec3d axis) {
  if (axis.x == 0 && axis.y == 0 && axis.z < 0) return {1, 0, 0, 0};
  return normalized(extend(cross(unitVector<double>(2), axis), 1 + axis.z));
}

Region Region::box(Vec3d center, Vec3d halfExtents, Quaternion<double> orientation) {
  return {{ZoneKind::box, center, orientation, halfExtents}};
}

Region Region::ball(Vec3d center, double radius) {
  return {{.kind = ZoneKind::ball, .center = center, .halfExtents = {radius, radius, radius}}};
}

Region Region::cylinder(Vec3d center, Vec3d axis, double radius, double halfLength) {
  return {{ZoneKind::cylinder, center, turningZTo(axis), {radius, radius, halfLength}}};
}

Region Region::inside(const Wall& closedMesh) {
  const MeshNode& all = closedMesh.mesh->nodes().front();
  const Vec3d low = closedMesh.scale * all.low.as<double>();
  const Vec3d high = closedMesh.scale * all.high.as<double>();
  Region region = box(closedMesh.point + rotated(0.5 * (low + high), closedMesh.orientation),
                      0.5 * (high - low), closedMesh.orientation);
  region.mesh = closedMesh;
  return region;
}

Region Region::inside(const Wall& vessel, double lowest, double highest) {
  const double middle = (lowest + highest) / 2;
  Region region = box(vessel.point + middle * vessel.axis, {}, turningZTo(vessel.axis));
  double widest = 0;
  for (const auto& [radius, height] : vessel.profile) {
    region.profile.push_back({radius, height - middle});
    widest = std::max(widest, radius);
  }
  region.halfExtents = {widest, widest, highest - middle};
  return region;
}

bool Region::holds(Vec3d own, double radius) const {
  if (Zone{.kind = kind, .halfExtents = halfExtents}.depthOf(own) < radius) return false;
  if (mesh) {
    const Vec3d point = center + rotated(own, orientation);
    return mesh->mesh->encloses(inMeshUnits(point, *mesh)) &&
           clearance(point, *mesh, radius) >= radius;
  }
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

Vec3d inMeshUnits(Vec3d point, const Wall& mesh) {
  return (1 / mesh.scale) * rotated(point - mesh.point, inverse(mesh.orientation));
}

double clearance(Vec3d point, const Wall& wall, double most) {
  if (wall.kind == WallKind::anchor) return HUGE_VAL;
  if (wall.kind == WallKind::mesh)
    return wall.scale * wall.mesh->distanceTo(inMeshUnits(point, wall), 1.001 * most / wall.scale);
  const double height = dot(point - wall.point, wall.axis);
  if (wall.kind == WallKind::plane) return height;
  const double radius = length(point - wall.point - height * wall.axis);
  return distanceToOutline({radius, height}, wall.profile) - wall.thickness / 2;
}

double clearance(Vec3d point, const Shape<double>& shape, Vec3d position,
                 Quaternion<double> orientation, const Compounds& compounds, double most) {
  const Vec3d own = rotated(point - position, inverse(orientation));
  if (shape.isCompound()) {
    const double fromBall = length(own) - shape.outer;
    if (fromBall >= most) return fromBall;
    double least = HUGE_VAL;
    for (const ConvexPart& part : compounds[shape.compound]->parts)
      least = std::min(least, shape.outer * part.clearance((1 / shape.outer) * own));
    return least;
  }
  const Vec3d beyond = magnitudes(own) - shape.halfExtents;
  return length(Vec3d{std::max(beyond.x, 0.0), std::max(beyond.y, 0.0), std::max(beyond.z, 0.0)}) -
         shape.radius;
}

}  // namespace lockstep
