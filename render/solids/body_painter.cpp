#include "render/solids/body_painter.hpp"

namespace lockstep::render {

BodyPainter::BodyPainter(const Scenery& scenery) : allSpheres_(scenery.shapes.empty()) {
  std::vector<Member> spheres;
  std::vector<Member> capsules;
  std::vector<Member> boxes;
  for (int body = 0; const auto& [halfExtents, radius] : scenery.shapes)
    (radius == 0 ? boxes : halfExtents.z > 0 ? capsules : spheres).push_back({halfExtents, body++});

  constexpr int quadVertices = 6;
  constexpr int hullVertices = 18;
  const auto count = [](const auto& list) { return static_cast<int>(list.size()); };
  const int sphereCount = allSpheres_ ? count(scenery.colors) : count(spheres);
  boxes_ = {"hull.vert", "box.frag", hullVertices * count(boxes), makeBuffer(boxes)};
  capsules_ = {"hull.vert", "capsule.frag", hullVertices * count(capsules), makeBuffer(capsules)};
  spheres_ = {"sphere.vert", "sphere.frag", quadVertices * sphereCount, makeBuffer(spheres)};
  if (sphereCount > scenery.mostSpheresAsQuads) crowd_.emplace(sphereCount, spheres);
}

void BodyPainter::drawShadows(const ShadowMap& shadows) {
  constexpr std::string_view keeper = "keep_range.glsl";
  draw(boxes_, keeper);
  draw(capsules_, keeper);
  crowd_ ? crowd_->drawRanges(shadows.ranges()) : draw(spheres_, keeper);
}

void BodyPainter::drawGBuffer(const GBuffer& gBuffer, glm::ivec2 size) {
  constexpr std::string_view keeper = "keep_surface.glsl";
  crowd_ ? crowd_->drawGBuffer(gBuffer, size) : draw(spheres_, keeper);
  draw(boxes_, keeper);
  draw(capsules_, keeper);
}

void BodyPainter::drawGhosts() {
  for (Batch* batch : {&boxes_, &capsules_, &spheres_}) draw(*batch, "keep_ghost.glsl");
}

void BodyPainter::draw(Batch& batch, std::string_view keeper) const {
  if (batch.vertices == 0) return;
  if (!batch.programs.contains(keeper)) {
    batch.programs.emplace(
        keeper, Program{"view.glsl", "bodies.glsl", batch.vertexShader, "view.glsl", "rays.glsl",
                        "surface.glsl", keeper, batch.fragmentShader});
  }
  const Program& program = batch.programs.at(keeper);
  program.use();
  program.set("allBodies", static_cast<int>(allSpheres_));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, batch.members.id());
  glDrawArrays(GL_TRIANGLES, 0, batch.vertices);
}

}  // namespace lockstep::render
