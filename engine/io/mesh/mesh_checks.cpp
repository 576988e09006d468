#include "engine/io/mesh/mesh_checks.hpp"

#include <fmt/core.h>

#include "engine/io/file/input_bytes.hpp"
#include "engine/io/mesh/mesh_tally.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/geometry/triangle_mesh.hpp"

namespace lockstep {

Vec3<float> MeshTally::addVertex(Vec3d vertex) {
  ++vertices;
  if (!isFinite(vertex)) throw InputError(fmt::format("vertex {} is not finite", vertices));
  if (length(vertex) > 1e18)
    throw InputError(fmt::format("vertex {} is more than 1e18 from the origin", vertices));
  bounds.add(vertex);
  return (vertex - origin).as<float>();
}

void MeshTally::addFace(std::size_t corners) {
  // Cutting a polygon up takes a time that grows faster than its corners.
  constexpr std::size_t mostCorners = 4096;
  if (corners < 3 || corners > mostCorners) {
    throw InputError(
        fmt::format("a face has {} corners, but must have from 3 to {}", corners, mostCorners));
  }
  triangles += corners - 2;
  if (triangles > TriangleMesh::mostTriangles)
    throw InputError(fmt::format("it has more than {} triangles", TriangleMesh::mostTriangles));
}

CheckedMesh checkMesh(std::string_view bytes, std::string_view format) {
  if (bytes.empty()) throw InputError("it is empty");
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError("it is a pointer of Git LFS; git lfs pull fetches the mesh");
  std::string converted;
  if (isUtf16(bytes)) bytes = converted = utf8FromUtf16(bytes);
  const auto check = format == "stl" ? checkStl : format == "obj" ? checkObj : checkPly;
  MeshTally tally;
  std::string clean = check(bytes, tally);
  if (tally.vertices == 0) throw InputError("it has no vertices");
  // Floats keep five digits of a mesh that is a hundred times its size from the origin.
  const Vec3d middle = tally.bounds.middle();
  if (length(middle) > 100 * length(tally.bounds.sides())) {
    tally = {.origin = middle};
    clean = check(bytes, tally);
  }
  return {std::move(clean), tally.triangles, tally.origin};
}

}  // namespace lockstep
