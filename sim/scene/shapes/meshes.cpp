#include "sim/scene/shapes/meshes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// Files hold floats, or about as many decimal digits. In a mesh's own units, this covers their
// rounding.
constexpr double sameWithin = 2e-6;
constexpr double thinnestSliver = 1e-10;

void requireFewTriangles(double count) {
  if (count <= TriangleMesh::mostTriangles) return;
  throw InputError(fmt::format("it has {:.10g} triangles, and the limit is {}", count,
                               TriangleMesh::mostTriangles));
}

std::array<Vec3d, 3> cornersOf(const std::vector<Vec3d>& vertices, Triangle t) {
  return {vertices[t.x], vertices[t.y], vertices[t.z]};
}

// A grid of (rows + 1) × (columns + 1) points, with two triangles in each cell.
template <class PointAt>
TriangleSoup gridSurface(double rows, int columns, PointAt pointAt) {
  requireFewTriangles(2 * rows * columns);
  TriangleSoup soup;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const auto here = static_cast<int>(soup.vertices.size());
      soup.vertices.push_back(pointAt(row, column));
      if (row == 0 || column == 0) continue;
      const int below = here - columns - 1;
      soup.triangles.push_back({below - 1, below, here});
      soup.triangles.push_back({below - 1, here, here - 1});
    }
  }
  return soup;
}

bool isSealed(const TriangleMesh& mesh, double widestCrack) {
  std::vector<std::pair<int, int>> edges;
  for (const auto& [a, b, c] : mesh.triangles()) {
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)})
      edges.emplace_back(std::minmax(from, to));
  }
  std::ranges::sort(edges);
  for (auto edge = edges.begin(); edge != edges.end();) {
    const auto end = std::find_if(edge, edges.end(), [&](auto other) { return other != *edge; });
    const auto sharing = end - edge;
    const Vec3d from = mesh.vertices()[edge->first];
    const Vec3d along = mesh.vertices()[edge->second] - from;
    edge = end;
    if (sharing % 2 == 0) continue;
    // An edge with no partner is still sealed if another triangle runs along it, or has its ends.
    constexpr double share = 0.382;
    int touching = 0;
    mesh.view().forEachNear(from + share * along, sameWithin, [&](Vec3d a, Vec3d b, Vec3d c) {
      const Vec3d weights = nearestOnTriangle(a, b, c);
      const auto hasCornerAt = [&](Vec3d p) {
        return std::min({length(a - p), length(b - p), length(c - p)}) <= sameWithin;
      };
      if (length(weights.x * a + weights.y * b + weights.z * c) <= widestCrack ||
          (hasCornerAt(-share * along) && hasCornerAt((1 - share) * along)))
        ++touching;
    });
    if (touching <= sharing) return false;
  }
  return true;
}

}  // namespace

SizedMesh meshFrom(const TriangleSoup& soup) {
  requireFewTriangles(static_cast<double>(soup.triangles.size()));
  std::vector<int> used;
  std::vector<bool> isUsed(soup.vertices.size());
  double reach = 0;
  for (std::size_t i = 0; i < soup.triangles.size(); ++i) {
    for (const int vertex : {soup.triangles[i].x, soup.triangles[i].y, soup.triangles[i].z}) {
      if (!std::isfinite(length(soup.vertices[vertex])))
        throw InputError(fmt::format("triangle {} has a corner that is not finite", i + 1));
      reach = std::max(reach, length(soup.vertices[vertex]));
      if (!isUsed[vertex]) used.push_back(vertex);
      isUsed[vertex] = true;
    }
  }
  // A power of two, so that the vertices keep their bits.
  const double scale = std::isnormal(reach) ? std::ldexp(1.0, std::ilogb(reach) + 1) : 1;

  const auto placeOf = [&](int vertex) {
    const auto& [x, y, z] = soup.vertices[vertex];
    return std::tuple(x, y, z);
  };
  std::ranges::sort(used, {}, placeOf);
  std::vector<Vec3d> vertices;
  std::vector<int> indexOf(soup.vertices.size());
  for (const int vertex : used) {
    const Vec3d own = (1 / scale) * soup.vertices[vertex];
    if (vertices.empty() || !(vertices.back() == own)) vertices.push_back(own);
    indexOf[vertex] = static_cast<int>(vertices.size()) - 1;
  }

  std::vector<std::array<int, 3>> sorted;
  for (const Triangle& given : soup.triangles) {
    std::array corners{indexOf[given.x], indexOf[given.y], indexOf[given.z]};
    std::ranges::sort(corners);
    const auto [a, b, c] = cornersOf(vertices, {corners[0], corners[1], corners[2]});
    const double longest = std::max({length(b - a), length(c - b), length(a - c)});
    if (length(cross(b - a, c - a)) > thinnestSliver * longest) sorted.push_back(corners);
  }
  std::ranges::sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  if (sorted.empty()) throw InputError("it has no triangle with any area");
  std::vector<Triangle> triangles;
  triangles.reserve(sorted.size());
  for (const auto& [a, b, c] : sorted) triangles.push_back({a, b, c});
  return {std::make_shared<const TriangleMesh>(std::move(vertices), std::move(triangles)), scale};
}

double areaOf(const TriangleMesh& mesh) {
  double twice = 0;
  for (const Triangle& triangle : mesh.triangles()) {
    const auto [a, b, c] = cornersOf(mesh.vertices(), triangle);
    twice += length(cross(b - a, c - a));
  }
  return twice / 2;
}

bool isWatertight(const TriangleMesh& mesh) { return isSealed(mesh, 2 * thinnestSliver); }

std::optional<double> volumeOf(const TriangleMesh& mesh) {
  if (!isSealed(mesh, sameWithin)) return std::nullopt;

  // The columns over the plane z = 0. Which way a triangle faces is found by a ray, since the order
  // of its corners cannot be trusted.
  double volume = 0;
  for (const Triangle& triangle : mesh.triangles()) {
    const auto [a, b, c] = cornersOf(mesh.vertices(), triangle);
    const Vec3d middle = (1.0 / 3) * (a + b + c);
    const double column = std::abs(cross(b - a, c - a).z) / 2 * middle.z;
    if (column != 0) volume += mesh.encloses(middle + Vec3d{0, 0, 1e-9}) ? -column : column;
  }
  return volume;
}

TriangleSoup revolvedSurface(std::span<const ProfilePoint<double>> profile, int segments) {
  return gridSurface(static_cast<double>(profile.size()) - 1, segments, [&](int row, int column) {
    const double angle = 2 * std::numbers::pi * (column % segments) / segments;
    const auto [radius, height] = profile[row];
    return Vec3d{radius * std::cos(angle), radius * std::sin(angle), height};
  });
}

TriangleSoup screwSurface(const Screw& screw) {
  const double turns = screw.length / screw.pitch;
  const double rows = std::ceil(std::abs(turns) * screw.segments);
  // The flight twists between its edges, so its cells are kept about square.
  const double width = screw.radius - screw.innerRadius;
  const auto columns =
      static_cast<int>(std::ceil(width / screw.radius * screw.segments / (2 * std::numbers::pi)));
  return gridSurface(rows, columns, [&](int row, int column) {
    const double angle = 2 * std::numbers::pi * turns * row / rows;
    const double radius = screw.innerRadius + width * column / columns;
    return Vec3d{radius * std::cos(angle), radius * std::sin(angle), screw.length * row / rows};
  });
}

}  // namespace lockstep
