#include "engine/io/mesh/mesh_file.hpp"

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include "engine/io/file/files.hpp"
#include "engine/io/mesh/mesh_checks.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

TriangleSoup trianglesIn(const std::string& given, const std::string& format) {
  const std::string bytes = checkedMeshBytes(given, format);
  // From memory, so that assimp opens no other file, such as an OBJ's materials.
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(),
                                                     aiProcess_Triangulate, format.c_str());
  if (scene == nullptr) {
    throw InputError(
        fmt::format("it cannot be read as a .{} file: {}", format, importer.GetErrorString()));
  }
  TriangleSoup soup;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    const auto first = static_cast<int>(soup.vertices.size());
    for (const aiVector3D& v : std::span(mesh->mVertices, mesh->mNumVertices))
      soup.vertices.push_back({v.x, v.y, v.z});
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      const auto corner = [&](int i) { return first + static_cast<int>(face.mIndices[i]); };
      soup.triangles.push_back({corner(0), corner(1), corner(2)});
    }
  }
  return soup;
}

}  // namespace

bool isMeshFile(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  return extension == ".stl" || extension == ".obj" || extension == ".ply";
}

TriangleSoup readTriangles(const std::filesystem::path& path) {
  return concerning(path.string(), [&] {
    if (!isMeshFile(path)) throw InputError("a mesh's name must end in .stl, .obj or .ply");
    return trianglesIn(readFile(path), extensionOf(path).substr(1));
  });
}

SizedMesh readMeshFile(const std::filesystem::path& path) {
  const TriangleSoup soup = readTriangles(path);
  return concerning(path.string(), [&] { return meshFrom(soup); });
}

}  // namespace lockstep
