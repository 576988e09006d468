// Surfaces from STL, OBJ and PLY files.
#pragma once

#include <filesystem>

#include "sim/scene/shapes/meshes.hpp"

namespace lockstep {

// By its extension.
bool isMeshFile(const std::filesystem::path& path);

// Polygons are cut into triangles. A cloud of points has vertices alone. Throws InputError "path:
// cause".
TriangleSoup readTriangles(const std::filesystem::path& path);
SizedMesh readMeshFile(const std::filesystem::path& path);

}  // namespace lockstep
