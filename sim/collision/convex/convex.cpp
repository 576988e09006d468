#include "sim/collision/convex/convex.hpp"

#include <algorithm>

namespace lockstep {

template <class Real>
CompoundArrays<Real>::CompoundArrays(const Compounds& compounds) {
  for (const Shape<double>& unit :
       {Shape<double>::sphere(1), Shape<double>::capsule(1, 1), Shape<double>::box({1, 1, 1})})
    add(partOf(unit));
  for (const auto& compound : compounds) {
    const auto first = static_cast<int>(parts.size());
    Vec3d half{};
    for (const ConvexPart& part : compound->parts) {
      add(part);
      for (const Vec3d& v : part.vertices) {
        half = {std::max(half.x, std::abs(v.x) + part.radius),
                std::max(half.y, std::abs(v.y) + part.radius),
                std::max(half.z, std::abs(v.z) + part.radius)};
      }
    }
    rows.push_back({half.as<Real>(), first, static_cast<int>(parts.size())});
  }
}

template <class Real>
void CompoundArrays<Real>::add(const ConvexPart& part) {
  const auto sizeOf = [](const auto& values) { return static_cast<int>(values.size()); };
  const std::vector<std::array<int, 2>> ownEdges = part.edges();
  const Vec3d middle = part.middle();
  double reach = 0;
  for (const Vec3d& vertex : part.vertices) reach = std::max(reach, length(vertex - middle));
  parts.push_back({middle.as<Real>(), static_cast<Real>(reach + part.radius),
                   static_cast<Real>(part.radius), sizeOf(vertices), sizeOf(part.vertices),
                   sizeOf(faces), sizeOf(part.faces), sizeOf(edges), sizeOf(ownEdges)});
  for (const Vec3d& vertex : part.vertices) vertices.push_back(extend(vertex).as<Real>());
  for (const std::vector<int>& face : part.faces) {
    const Vec3d normal = part.normalOf(face);
    faces.push_back(extend(normal, dot(normal, part.vertices[face.front()])).as<Real>());
  }
  for (const auto& [from, to] : ownEdges) edges.push_back({from, to});
}

template struct CompoundArrays<float>;
template struct CompoundArrays<double>;

}  // namespace lockstep
