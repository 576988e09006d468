#include "render/solids/lighting.hpp"

#include <algorithm>

namespace lockstep::render {

void Lighting::makeCells(glm::ivec2 cells, int side) {
  for (const Program* program : {&occlusion_, &soften_, &light_}) {
    program->set("cells", cells);
    program->set("cellSide", side);
  }
  if (cells == cells_) return;
  cells_ = cells;
  grainy_ = makeTexture(cells, GL_R32UI, GL_NEAREST);
  openness_ = makeTexture(cells, GL_R32UI, GL_NEAREST);
}

void Lighting::occlude(const GBuffer& gBuffer, const ShadowMap& shadows,
                       const Framebuffer& framebuffer, const SolidView& view, bool fine) {
  // Occlusion is computed in cells of one pixel or of 2 × 2. A very large picture never needs the
  // finer ones.
  const int side = fine && std::min(view.size.x, view.size.y) <= 2160 ? 1 : 2;
  makeCells((view.size + side - 1) / side, side);
  glBindTextureUnit(0, framebuffer.depthTexture());
  glBindTextureUnit(1, gBuffer.normals().id());
  glBindTextureUnit(2, shadows.ranges().id());
  bindImage(0, grainy_.id(), GL_WRITE_ONLY, GL_R32UI);
  const SolidView lamp = shadows.view();
  occlusion_.set("surfaceTaps", fine ? 12 : 4);
  occlusion_.set("toLamp", ShadowMap::toLamp());
  occlusion_.set("texelAngle", lamp.pixelAngle);
  occlusion_.set("mapSide", lamp.size.x);
  occlusion_.dispatch(cells_, GL_TEXTURE_FETCH_BARRIER_BIT);

  // The depth tolerance of the bilateral filter. On one surface, the range changes by at most a few
  // cells' widths from one cell to the next.
  const float perDepthStep = 1 / (2 + 4096 * 3.0F * static_cast<float>(side) * view.pixelAngle);
  soften_.set("perDepthStep", perDepthStep);
  light_.set("perDepthStep", perDepthStep);
  glBindTextureUnit(0, grainy_.id());
  bindImage(0, openness_.id(), GL_WRITE_ONLY, GL_R32UI);
  soften_.dispatch(cells_, GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
}

void Lighting::occludeNothing() {
  makeCells({1, 1}, 1);
  constexpr GLuint whollyOpen = 0xFFFF;
  glClearTexImage(openness_.id(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, &whollyOpen);
}

void Lighting::shade(const GBuffer& gBuffer, const Framebuffer& framebuffer, float brightness,
                     bool forNegative) const {
  glBindTextureUnit(0, framebuffer.depthTexture());
  glBindTextureUnit(1, gBuffer.normals().id());
  glBindTextureUnit(2, gBuffer.paints().id());
  glBindTextureUnit(3, openness_.id());
  bindImage(0, framebuffer.colorTexture(), GL_WRITE_ONLY, GL_RGBA8);
  light_.set("brightness", brightness);
  light_.set("forNegative", forNegative ? 1 : 0);
  light_.dispatch(framebuffer.size());
}

}  // namespace lockstep::render
