// Makes meshes from loose triangles or from a formula, and measures them.
#pragma once

#include <optional>
#include <span>

#include "sim/core/rigid.hpp"

namespace lockstep {

// Triangles as they come: they may repeat, face either way, or have no area.
struct TriangleSoup {
  std::vector<Vec3d> vertices;
  std::vector<Triangle> triangles;
};

// A mesh with the size that it was given in.
struct SizedMesh {
  std::shared_ptr<const TriangleMesh> mesh;
  double scale;
};

// Joins repeated vertices, and drops repeated triangles and those of no area. Throws InputError if
// a vertex is not finite, or if nothing is left.
SizedMesh meshFrom(const TriangleSoup& soup);

double areaOf(const TriangleMesh& mesh);
// Whether every edge meets another, and is not left beside a crack.
bool isWatertight(const TriangleMesh& mesh);
// Nothing unless it has an inside. A crack as fine as the rounding of its vertices is no hole.
std::optional<double> volumeOf(const TriangleMesh& mesh);

// About the z axis.
TriangleSoup revolvedSurface(std::span<const ProfilePoint<double>> profile, int segments);

// The flight of a screw conveyor along z, from 0. It is right-handed for a positive pitch.
struct Screw {
  double radius;
  double innerRadius;
  double pitch;
  double length;
  int segments;  // in one turn
};
TriangleSoup screwSurface(const Screw& screw);

}  // namespace lockstep
