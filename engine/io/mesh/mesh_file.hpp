// Surfaces from STL, OBJ and PLY files.
#pragma once

#include <filesystem>

#include "sim/scene/shapes/meshes.hpp"

namespace lockstep {

// By its extension.
bool isMeshFile(const std::filesystem::path& path);

struct MeshFile {
  SizedMesh surface;
  // The place in the file that the surface lies about. It is 0 unless that would cost digits.
  Vec3d origin{};
};

// These throw InputError "path: cause". Polygons are cut into triangles.
MeshFile readMeshFile(const std::filesystem::path& path);
// It also takes a cloud of points, which has no faces.
std::vector<Vec3d> readMeshVertices(const std::filesystem::path& path);

}  // namespace lockstep
