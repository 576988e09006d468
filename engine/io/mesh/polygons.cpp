// Ear clipping: an ear is a convex corner whose triangle holds no other corner.
#include "engine/io/mesh/polygons.hpp"

#include <algorithm>

#include "sim/core/errors.hpp"
#include "sim/core/geometry/compound.hpp"

namespace lockstep {

void addPolygon(TriangleSoup& soup, std::vector<int> corners) {
  const Vec3d area = areaOfPolygon(soup.vertices, corners);
  const auto turn = [&](Vec3d a, Vec3d b, Vec3d c) { return dot(area, cross(b - a, c - a)); };
  const auto samePlace = [&](int a, int b) { return soup.vertices[a] == soup.vertices[b]; };
  const auto isEar = [&](Triangle t) {
    const Vec3d a = soup.vertices[t.x];
    const Vec3d b = soup.vertices[t.y];
    const Vec3d c = soup.vertices[t.z];
    // A corner on the cut counts as inside, within the rounding of floats. A polygon with a hole
    // passes twice through some of its corners.
    const double least = -1e-6 * turn(a, b, c);
    return least < 0 && std::ranges::none_of(corners, [&](int corner) {
             const Vec3d p = soup.vertices[corner];
             return turn(c, a, p) >= least && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                    !(p == a || p == b || p == c);
           });
  };
  std::size_t misses = 0;
  for (std::size_t at = 1; corners.size() > 3 && misses < corners.size();) {
    const std::size_t count = corners.size();
    at %= count;
    const Triangle ear{corners[(at + count - 1) % count], corners[at], corners[(at + 1) % count]};
    if (samePlace(ear.x, ear.y) || samePlace(ear.x, ear.z) || isEar(ear)) {
      soup.triangles.push_back(ear);
      corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(at));
      misses = 0;
    } else {
      ++misses;
    }
    ++at;
  }
  // What is left is a triangle, a twisted quad, or corners along a line.
  double left = 0;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    soup.triangles.push_back({corners[0], corners[i - 1], corners[i]});
    left += length(areaOfPolygon(soup.vertices, {corners[0], corners[i - 1], corners[i]}));
  }
  if (corners.size() > 4 && left > 1e-4 * length(area) && length(area) > 0)
    throw InputError("it has a polygon that crosses itself; export it as triangles");
}

}  // namespace lockstep
