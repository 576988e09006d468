// A surface of triangles, with a bounding volume hierarchy (BVH) to find those near a point.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "sim/device/vector.hpp"

namespace lockstep {

// The indices of three vertices.
using Triangle = Vec3<int>;

// Nodes are stored depth first, so a node's first child follows it.
struct alignas(16) MeshNode {
  Vec3<float> low;
  int after;  // the next node that is not below this one
  Vec3<float> high;
  int firstTriangle;  // a leaf's end at the next node's first
};

// The point of a triangle that is nearest to the origin, as weights of its corners. Those that are
// not 0 tell whether it is on the face, an edge or a corner. The corners may coincide.
template <class Real>
LOCKSTEP_HD Vec3<Real> nearestOnTriangle(Vec3<Real> a, Vec3<Real> b, Vec3<Real> c) {
  const Vec3<Real> normal = cross(b - a, c - a);
  const Vec3<Real> areas{dot(normal, cross(b, c - b)), dot(normal, cross(c, a - c)),
                         dot(normal, cross(a, b - a))};
  // A sliver has no reliable inside, and its edges cover it.
  const bool hasInside = dot(normal, normal) > Real(sizeof(Real) == 4 ? 1e-9 : 1e-24) *
                                                   dot(b - a, b - a) * dot(c - a, c - a);
  if (hasInside && areas.x > 0 && areas.y > 0 && areas.z > 0)
    return (1 / (areas.x + areas.y + areas.z)) * areas;

  Vec3<Real> best{1, 0, 0};
  Real least = INFINITY;
  const auto tryEdge = [&](Vec3<Real> from, Vec3<Real> to, int first, int second) {
    const Vec3<Real> edge = to - from;
    const Real along = -dot(from, edge);
    const Real share = along > 0 ? along / std::fmax(along, dot(edge, edge)) : 0;
    const Vec3<Real> point = addScaled(from, share, edge);
    if (!(dot(point, point) < least)) return;
    least = dot(point, point);
    best = (1 - share) * unitVector<Real>(first) + share * unitVector<Real>(second);
  };
  tryEdge(a, b, 0, 1);
  tryEdge(b, c, 1, 2);
  tryEdge(c, a, 2, 0);
  return best;
}

// A mesh's arrays, in the host's memory or a GPU's.
struct MeshView {
  const Vec3d* vertices;
  const Triangle* triangles;
  const MeshNode* nodes;  // and one more, for the end of the last leaf

  // Calls visit(a, b, c) with the corners of the triangles in the leaves whose boxes pass the test.
  template <class Test, class Visit>
  LOCKSTEP_HD void forEachWhere(Test passes, Visit visit) const {
    for (int index = 0, end = nodes[0].after; index < end;) {
      const MeshNode node = nodes[index];
      if (!passes(node)) {
        index = node.after;
        continue;
      }
      if (node.after != ++index) continue;
      for (int i = node.firstTriangle; i < nodes[index].firstTriangle; ++i)
        visit(vertices[triangles[i].x], vertices[triangles[i].y], vertices[triangles[i].z]);
    }
  }

  // The same for all triangles within `reach` of a point, and a few more. The corners are given
  // relative to the point. The visitor may shrink the reach, and ends the search with a negative
  // one.
  template <class Visit>
  LOCKSTEP_HD void forEachNear(Vec3d point, const double& reach, Visit visit) const {
    const Vec3<float> at = point.as<float>();
    const float rounding = 1e-6F * length(at);
    const auto isNear = [&](const MeshNode& node) {
      const Vec3<float> below = node.low - at;
      const Vec3<float> above = at - node.high;
      const Vec3<float> away{std::fmax(std::fmax(below.x, above.x), 0.0F),
                             std::fmax(std::fmax(below.y, above.y), 0.0F),
                             std::fmax(std::fmax(below.z, above.z), 0.0F)};
      const float most = 1.000001F * static_cast<float>(reach) + rounding;
      return reach >= 0 && dot(away, away) <= most * most;
    };
    forEachWhere(isNear,
                 [&](Vec3d a, Vec3d b, Vec3d c) { visit(a - point, b - point, c - point); });
  }

  [[nodiscard]] LOCKSTEP_HD bool comesWithin(double reach, Vec3d point) const {
    forEachNear(point, reach, [&](Vec3d a, Vec3d b, Vec3d c) {
      const Vec3d weights = nearestOnTriangle(a, b, c);
      if (length(weights.x * a + weights.y * b + weights.z * c) <= reach) reach = -1;
    });
    return reach < 0;
  }
};

// It fits the unit ball about its origin, so it has no units, and a wall scales it. Both sides
// of a triangle are alike, so the order of its corners does not matter.
class TriangleMesh {
 public:
  static constexpr int mostTriangles = 1 << 24;

  // Takes at least one triangle, and reorders them for its tree.
  TriangleMesh(std::vector<Vec3d> vertices, std::vector<Triangle> triangles);

  [[nodiscard]] const std::vector<Vec3d>& vertices() const { return vertices_; }
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] const std::vector<MeshNode>& nodes() const { return nodes_; }
  [[nodiscard]] MeshView view() const {
    return {vertices_.data(), triangles_.data(), nodes_.data()};
  }

  // The distance to the surface, or `most` if that is less.
  [[nodiscard]] double distanceTo(Vec3d point, double most) const;
  // For a closed mesh.
  [[nodiscard]] bool encloses(Vec3d point) const;

 private:
  void addNodes(int first, int end);

  std::vector<Vec3d> vertices_;
  std::vector<Triangle> triangles_;
  std::vector<MeshNode> nodes_;
};

}  // namespace lockstep
