#include "engine/io/mesh/mesh_file.hpp"

#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <fmt/core.h>

#include "engine/io/file/files.hpp"
#include "engine/io/mesh/mesh_checks.hpp"
#include "engine/io/mesh/polygons.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

struct PlacedSoup {
  TriangleSoup soup;
  Vec3d origin;
};

PlacedSoup trianglesIn(const std::filesystem::path& path) {
  if (!isMeshFile(path)) throw InputError("a mesh's name must end in .stl, .obj or .ply");
  const std::string format = extensionOf(path).substr(1);
  const auto [bytes, triangles, origin] = checkMesh(FileBytes(path).view(), format);
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, format.c_str());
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
      std::vector<int> corners(face.mIndices, face.mIndices + face.mNumIndices);
      for (int& corner : corners) corner += first;
      if (corners.size() >= 3) addPolygon(soup, std::move(corners));
    }
  }
  if (soup.triangles.size() != triangles)
    throw InputError(
        fmt::format("only {} of its {} triangles could be read", soup.triangles.size(), triangles));
  return {std::move(soup), origin};
}

}  // namespace

bool isMeshFile(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  return extension == ".stl" || extension == ".obj" || extension == ".ply";
}

MeshFile readMeshFile(const std::filesystem::path& path) {
  return concerning(path.string(), [&] {
    const auto [soup, origin] = trianglesIn(path);
    if (soup.triangles.empty()) throw InputError("it has no faces; a [[hull]] takes its points");
    return MeshFile{meshFrom(soup), origin};
  });
}

std::vector<Vec3d> readMeshVertices(const std::filesystem::path& path) {
  auto [soup, origin] = concerning(path.string(), [&] { return trianglesIn(path); });
  for (Vec3d& vertex : soup.vertices) vertex += origin;
  return std::move(soup.vertices);
}

}  // namespace lockstep
