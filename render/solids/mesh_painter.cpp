#include "render/solids/mesh_painter.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "render/solids/mesh_shading.hpp"

namespace lockstep::render {
namespace {

glm::mat4 scaledPose(const MeshWall& wall, const WallPose& pose) {
  return glm::scale(pose.matrix(), glm::vec3(wall.scale));
}

// A rough surface is all creases, which would hide what is behind it.
float opacityOfEdges(const ShadedMesh& mesh) {
  constexpr float clearUpTo = 20;  // times the mesh's diagonal
  glm::vec3 low(HUGE_VALF);
  glm::vec3 high(-HUGE_VALF);
  float length = 0;
  for (const MeshCorner& corner : mesh.corners) {
    low = glm::min(low, corner.position);
    high = glm::max(high, corner.position);
  }
  for (std::size_t i = 0; i < mesh.edges.size(); i += 2)
    length += glm::distance(mesh.edges[i], mesh.edges[i + 1]);
  return 0.6F / std::max(1.0F, length / (clearUpTo * glm::distance(low, high)));
}

}  // namespace

MeshPainter::MeshPainter(const Scenery& scenery) : walls_(scenery.meshes) {
  for (const MeshWall& wall : walls_) {
    if (!meshes_.contains(wall.mesh.get())) meshes_.emplace(wall.mesh.get(), load(*wall.mesh));
  }
}

MeshPainter::Loaded MeshPainter::load(const Mesh& mesh) {
  checkedStorageSize(3 * mesh.triangles.size() * sizeof(MeshCorner),
                     std::to_string(mesh.triangles.size()) + " triangles");
  const ShadedMesh shaded = shade(mesh);
  return {makeBuffer(shaded.corners), static_cast<int>(shaded.corners.size()), Lines(shaded.edges),
          opacityOfEdges(shaded)};
}

void MeshPainter::drawOpaque(std::span<const WallPose> poses, Pass pass) {
  for (const MeshWall& wall : walls_) {
    if (!wall.paint || poses[wall.wall].gone) continue;
    const Program& program = opaque_.use(pass);
    program.set("paint", *wall.paint);
    drawTriangles(program, wall, poses[wall.wall]);
  }
}

void MeshPainter::drawGlass(std::span<const WallPose> poses, LinePainter& lines, bool allAsGlass) {
  constexpr glm::vec3 edgeColor{0.62F, 0.8F, 0.95F};
  for (const MeshWall& wall : walls_) {
    const WallPose& pose = poses[wall.wall];
    if (pose.gone) continue;
    if (allAsGlass || !wall.paint) {
      if (!glass_) {
        glass_ = Program{"view.glsl",   "mesh.vert",  "view.glsl",
                         "studio.glsl", "glass.glsl", "mesh_glass.frag"};
      }
      glass_->use();
      glass_->set("turns", static_cast<int>(wall.spindle.has_value()));
      if (wall.spindle)
        glass_->set("toSpindle", glm::inverse(pose.matrix() * wall.spindle->matrix()));
      drawTriangles(*glass_, wall, pose);
    }
    const Loaded& mesh = meshes_.at(wall.mesh.get());
    lines.draw(mesh.edges, scaledPose(wall, pose), {edgeColor, mesh.edgeOpacity});
  }
}

void MeshPainter::drawTriangles(const Program& program, const MeshWall& wall,
                                const WallPose& pose) const {
  const Loaded& mesh = meshes_.at(wall.mesh.get());
  program.set("pose", scaledPose(wall, pose));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, mesh.corners.id());
  glDrawArrays(GL_TRIANGLES, 0, mesh.cornerCount);
}

}  // namespace lockstep::render
