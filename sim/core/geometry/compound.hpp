// The geometry that bodies of a complex shape share. A compound is a rigid union of convex parts,
// and a convex hull is a compound of one part.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "sim/core/geometry/shape.hpp"

namespace lockstep {

// Along the normal, and twice as long as the area.
Vec3d areaOfPolygon(const std::vector<Vec3d>& vertices, const std::vector<int>& corners);

// All points within `radius` of the vertices' convex hull. One vertex makes a sphere, and two a
// capsule. More make a polyhedron, which has no radius.
struct ConvexPart {
  std::vector<Vec3d> vertices;
  double radius = 0;
  // A polyhedron's, each as its vertices anticlockwise from outside.
  std::vector<std::vector<int>> faces{};

  // Of unit length, and outward.
  [[nodiscard]] Vec3d normalOf(const std::vector<int>& face) const;
  // Each once, as two vertices.
  [[nodiscard]] std::vector<std::array<int, 2>> edges() const;
  // A point inside it: the mean of its vertices.
  [[nodiscard]] Vec3d middle() const;
  // The distance from a point to its surface, or less. It is negative inside.
  [[nodiscard]] double clearance(Vec3d point) const;
};

// A rounded box as a part, at a place among others.
ConvexPart partOf(const RoundedBox<double>& shape, Vec3d position = {},
                  Quaternion<double> orientation = {0, 0, 0, 1});

// Its centre of mass is at the origin, and it just fits the unit ball. So it has no units, and each
// body scales it by its own outer radius. A body's inner radius is that of its thinnest part.
struct Compound {
  static constexpr int mostParts = 1024;
  static constexpr int mostVertices = 16384;

  std::vector<ConvexPart> parts;
  Quaternion<double> principal{0, 0, 0, 1};  // turns x, y and z into its principal axes
};

using Compounds = std::vector<std::shared_ptr<const Compound>>;

// The orientation of a body's principal axes.
inline Quaternion<double> principalAxesOf(const Shape<double>& shape, const Compounds& compounds,
                                          Quaternion<double> orientation) {
  return shape.isCompound() ? composed(compounds[shape.compound]->principal, orientation)
                            : orientation;
}

}  // namespace lockstep
