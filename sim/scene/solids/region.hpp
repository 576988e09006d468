// Parts of space, and how much room there is around a point.
#pragma once

#include <optional>

#include "sim/core/geometry/compound.hpp"
#include "sim/core/geometry/zone.hpp"
#include "sim/core/rigid.hpp"

namespace lockstep {

Quaternion<double> turningZTo(Vec3d axis);

// A zone, optionally restricted to the inside of a surface of revolution or of a closed mesh.
struct Region : Zone {
  std::vector<ProfilePoint<double>> profile{};  // about its own z, from its centre
  std::optional<Wall> mesh{};

  static Region box(Vec3d center, Vec3d halfExtents, Quaternion<double> orientation);
  static Region ball(Vec3d center, double radius);
  static Region cylinder(Vec3d center, Vec3d axis, double radius, double halfLength);
  static Region inside(const Wall& vessel, double lowest, double highest);
  static Region inside(const Wall& closedMesh);

  // Whether it holds all of a ball, whose centre is given in the region's own frame.
  [[nodiscard]] bool holds(Vec3d own, double radius) const;
  // The half extents of its axis-aligned bounding box.
  [[nodiscard]] Vec3d worldHalfExtents() const;
};

// A point of the world in a mesh's own axes and units.
Vec3d inMeshUnits(Vec3d point, const Wall& mesh);

// The distance from a point to the surface, or at most 0 inside. Beyond `most` it may be any value
// from that on, and for a compound it may be too small.
double clearance(Vec3d point, const Wall& wall, double most);
double clearance(Vec3d point, const Shape<double>& shape, Vec3d position,
                 Quaternion<double> orientation, const Compounds& compounds, double most);

}  // namespace lockstep
