// Finds where a mesh is smooth and where it is creased. Its triangles may face either way.
#pragma once

#include "render/scenery.hpp"

namespace lockstep::render {

// As in shaders/solids/mesh.vert.
struct MeshCorner {
  glm::vec3 position;
  std::uint32_t normal;  // as packed by glm::packSnorm4x8
};

struct ShadedMesh {
  // Three for each triangle. Their normals are on the side from which it runs counter-clockwise.
  std::vector<MeshCorner> corners;
  std::vector<glm::vec3> edges;  // the two ends of each crease, and of each edge of a rim
};

ShadedMesh shade(const Mesh& mesh);

}  // namespace lockstep::render
