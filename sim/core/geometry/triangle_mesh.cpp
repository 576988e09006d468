#include "sim/core/geometry/triangle_mesh.hpp"

#include <algorithm>
#include <tuple>

#include "sim/device/box.hpp"

namespace lockstep {

TriangleMesh::TriangleMesh(std::vector<Vec3d> vertices, std::vector<Triangle> triangles)
    : vertices_(std::move(vertices)), triangles_(std::move(triangles)) {
  const auto count = static_cast<int>(triangles_.size());
  addNodes(0, count);
  nodes_.push_back({.firstTriangle = count});
}

// Each node splits its triangles at the median of their centres, along the longest axis. Ties go by
// index and leaves are sorted, so the result does not depend on the order that the triangles came
// in. NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count
void TriangleMesh::addNodes(int first, int end) {
  constexpr int mostInLeaf = 4;
  const auto centerOf = [&](Triangle t) {
    return vertices_[t.x] + vertices_[t.y] + vertices_[t.z];
  };
  Box3d corners;
  Box3d centers;
  for (int i = first; i < end; ++i) {
    for (const int vertex : {triangles_[i].x, triangles_[i].y, triangles_[i].z})
      corners.add(vertices_[vertex]);
    centers.add(centerOf(triangles_[i]));
  }
  const Vec3d sides = centers.sides();
  const auto longest = sides.x >= std::max(sides.y, sides.z) ? &Vec3d::x
                       : sides.y >= sides.z                  ? &Vec3d::y
                                                             : &Vec3d::z;
  const auto key = [&](Triangle t) { return std::tuple(centerOf(t).*longest, t.x, t.y, t.z); };

  constexpr Vec3d rounding{1e-7, 1e-7, 1e-7};
  const std::size_t index = nodes_.size();
  nodes_.push_back(
      {(corners.low - rounding).as<float>(), 0, (corners.high + rounding).as<float>(), first});
  const auto begin = triangles_.begin();
  if (end - first > mostInLeaf) {
    const int middle = first + (end - first) / 2;
    std::ranges::nth_element(begin + first, begin + middle, begin + end, {}, key);
    addNodes(first, middle);
    addNodes(middle, end);
  } else {
    std::ranges::sort(begin + first, begin + end, {}, key);
  }
  nodes_[index].after = static_cast<int>(nodes_.size());
}

double TriangleMesh::distanceTo(Vec3d point, double most) const {
  view().forEachNear(point, most, [&](Vec3d a, Vec3d b, Vec3d c) {
    const Vec3d weights = nearestOnTriangle(a, b, c);
    most = std::min(most, length(weights.x * a + weights.y * b + weights.z * c));
  });
  return most;
}

// The even-odd rule, for a ray along z. Two triangles compute the side of their shared edge from
// the same products, and break a tie alike, so the ray crosses exactly one of them.
bool TriangleMesh::encloses(Vec3d point) const {
  const auto isAbove = [&](const MeshNode& node) {
    return node.low.x <= point.x && point.x <= node.high.x && node.low.y <= point.y &&
           point.y <= node.high.y && point.z <= node.high.z;
  };
  const auto area = [](Vec3d from, Vec3d to) { return from.x * to.y - from.y * to.x; };
  const auto isLeft = [&](Vec3d from, Vec3d to) {
    const bool ascends = std::tie(from.x, from.y) < std::tie(to.x, to.y);
    return ascends ? area(from, to) >= 0 : area(to, from) < 0;
  };
  bool inside = false;
  view().forEachWhere(isAbove, [&](Vec3d a, Vec3d b, Vec3d c) {
    a -= point;
    b -= point;
    c -= point;
    const double whole = area(b - a, c - a);
    if (whole == 0 || isLeft(a, b) != isLeft(b, c) || isLeft(b, c) != isLeft(c, a)) return;
    if ((area(b, c) * a.z + area(c, a) * b.z + area(a, b) * c.z) / whole > 0) inside = !inside;
  });
  return inside;
}

}  // namespace lockstep
