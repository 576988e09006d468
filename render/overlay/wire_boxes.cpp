#include "render/overlay/wire_boxes.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::render {

void WireBoxes::place(const std::vector<WireBox>& boxes) {
  boxes_ = makeBuffer(boxes);
  count_ = static_cast<int>(boxes.size());
}

void WireBoxes::draw(const Camera& camera, const Framebuffer& framebuffer) const {
  constexpr int edgeEnds = 24;
  framebuffer.bind();
  glBindVertexArray(noAttributes_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, boxes_.id());
  program_.use();
  program_.set("toClip", camera.projection(framebuffer.size()) * camera.view());
  program_.set("opacity", std::min(0.6F, 1.25F / std::cbrt(static_cast<float>(count_))));
  glEnable(GL_BLEND);
  glBlendEquation(GL_FUNC_ADD);
  // Screen blending, so that the lines never dim a star.
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
  glDrawArrays(GL_LINES, 0, edgeEnds * count_);
  glDisable(GL_BLEND);
}

}  // namespace lockstep::render
