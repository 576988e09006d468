// The surfaces of bodies and walls where they are now, for programs that draw a run.
#pragma once

#include <span>

#include "sim/core/world.hpp"

namespace lockstep {

// Convex faces. A body's go anticlockwise, seen from outside.
struct Polygons {
  std::vector<Vec3d> vertices;
  std::vector<int> corners;  // those of each face in turn
  std::vector<int> ends;     // of each face in `corners`

  void addFace(std::span<const int> face) {
    corners.insert(corners.end(), face.begin(), face.end());
    ends.push_back(static_cast<int>(corners.size()));
  }
  template <class Visit>
  void forEachFace(Visit visit) const {
    int first = 0;
    for (const int end : ends) {
      visit(std::span(corners).subspan(first, end - first));
      first = end;
    }
  }
};

// As files name it: point, sphere, capsule, box, hull or compound.
inline constexpr auto shapeNames =
    std::to_array<std::string_view>({"sphere", "capsule", "box", "hull", "compound", "point"});
std::size_t shapeNumberOf(const Shape<double>& shape, const Compounds& compounds);

// A body's convex parts, in world axes.
std::vector<ConvexPart> placedPartsOf(const World& world, int body);
// A sphere or a capsule becomes a polyhedron inside it.
Polygons polygonsOf(const ConvexPart& part);

// It holds all the bodies, ends at the periodic sides, and has a volume.
Box3d boundingBoxOf(const World& world);

// For each wall. An anchor, or a wall that has been taken away, has none. A plane ends at the other
// planes, at the periodic sides, or some way beyond the bodies.
std::vector<Polygons> wallSurfacesOf(const World& world);

}  // namespace lockstep
