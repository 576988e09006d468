#include "sim/core/geometry/compound.hpp"

#include <algorithm>

namespace lockstep {

// The sum over a fan of triangles, which a sliver among them cannot spoil.
Vec3d areaOfPolygon(const std::vector<Vec3d>& vertices, const std::vector<int>& corners) {
  const Vec3d first = vertices[corners.front()];
  Vec3d sum{};
  for (std::size_t i = 2; i < corners.size(); ++i)
    sum += cross(vertices[corners[i - 1]] - first, vertices[corners[i]] - first);
  return sum;
}

Vec3d ConvexPart::normalOf(const std::vector<int>& face) const {
  return normalized(areaOfPolygon(vertices, face));
}

std::vector<std::array<int, 2>> ConvexPart::edges() const {
  if (vertices.size() == 2) return {{0, 1}};
  std::vector<std::array<int, 2>> found;
  for (const std::vector<int>& face : faces) {
    for (std::size_t i = 0; i < face.size(); ++i) {
      const int next = face[(i + 1) % face.size()];
      if (face[i] < next) found.push_back({face[i], next});
    }
  }
  return found;
}

Vec3d ConvexPart::middle() const {
  Vec3d sum{};
  for (const Vec3d& vertex : vertices) sum += vertex;
  return (1.0 / static_cast<double>(vertices.size())) * sum;
}

double ConvexPart::clearance(Vec3d point) const {
  if (faces.empty()) {
    const Vec3d axis = vertices.back() - vertices.front();
    const Vec3d offset = point - vertices.front();
    const double along = dot(offset, axis);
    return length(offset - (along > 0 ? along / std::max(along, dot(axis, axis)) : 0) * axis) -
           radius;
  }
  double highest = -HUGE_VAL;
  for (const std::vector<int>& face : faces)
    highest = std::max(highest, dot(normalOf(face), point - vertices[face.front()]));
  return highest;
}

ConvexPart partOf(const RoundedBox<double>& shape, Vec3d position, Quaternion<double> orientation) {
  ConvexPart part{.radius = shape.radius};
  // The bits of a box's vertex are its sides along x, y and z.
  const int count = shape.kind() == ShapeKind::box ? 8 : shape.kind() == ShapeKind::capsule ? 2 : 1;
  const auto side = [](int bit) { return bit != 0 ? 1.0 : -1.0; };
  for (int i = 0; i < count; ++i) {
    part.vertices.push_back(count == 8 ? Vec3d{side(i & 1), side(i & 2), side(i & 4)}
                                       : Vec3d{0, 0, count == 2 ? side(i) : 0});
  }
  if (shape.kind() == ShapeKind::box) {
    part.faces = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                  {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
  }
  for (Vec3d& vertex : part.vertices)
    vertex = position + rotated(componentProduct(shape.halfExtents, vertex), orientation);
  return part;
}

}  // namespace lockstep
