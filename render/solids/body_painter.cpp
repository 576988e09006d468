#include "render/solids/body_painter.hpp"

namespace lockstep::render {

void BodyPainter::setBodies(const Scenery& scenery) {
  std::vector<Member> spheres;
  std::vector<Member> capsules;
  std::vector<Member> boxes;
  for (int body = 0; const auto& [halfExtents, radius, compound, scale] : scenery.shapes) {
    const Member member{halfExtents, body++};
    if (compound < 0)
      (radius == 0 ? boxes : halfExtents.z > 0 ? capsules : spheres).push_back(member);
  }
  boxes_.fill(boxes);
  capsules_.fill(capsules);
  spheres_.fill(spheres);
  links_.fill(scenery.links);
  compounds_.setBodies(scenery.shapes);
  allSpheres_ = scenery.shapes.empty();
  if (allSpheres_) spheres_.count = static_cast<int>(scenery.colors.size());
  // A crowd stays one, since its shading differs a little, and the count may hover at the limit.
  if (!crowd_ && spheres_.count > scenery.mostSpheresAsQuads) crowd_.emplace();
  if (crowd_) crowd_->setSpheres(spheres_.count, spheres);
}

void BodyPainter::drawShadows(const ShadowMap& shadows) {
  drawAllButSpheres(Pass::shadowMap);
  crowd_ ? crowd_->drawRanges(shadows.ranges()) : draw(spheres_, Pass::shadowMap);
}

void BodyPainter::drawGBuffer(const GBuffer& gBuffer, glm::ivec2 size) {
  crowd_ ? crowd_->drawGBuffer(gBuffer, size) : draw(spheres_, Pass::gBuffer);
  drawAllButSpheres(Pass::gBuffer);
}

void BodyPainter::drawGhosts() {
  drawAllButSpheres(Pass::ghosts);
  draw(spheres_, Pass::ghosts);
}

void BodyPainter::drawAllButSpheres(Pass pass) {
  for (Batch* batch : {&boxes_, &capsules_, &links_}) draw(*batch, pass);
  compounds_.draw(pass);
}

void BodyPainter::draw(Batch& batch, Pass pass) const {
  if (batch.count == 0) return;
  batch.programs.use(pass).set("allBodies", static_cast<int>(allSpheres_));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, batch.binding, batch.members.id());
  glDrawArrays(GL_TRIANGLES, 0, batch.verticesEach * batch.count);
}

}  // namespace lockstep::render
