#include "render/solids/solid_view.hpp"

#include <glm/gtc/matrix_access.hpp>

namespace lockstep::render {

SolidView::SolidView(const glm::mat4& view, const glm::mat4& projection, glm::ivec2 pictureSize)
    : toClip(projection * view),
      eye(-glm::vec3(view[3]) * glm::mat3(view)),
      pixelAngle(2 / (projection[1][1] * static_cast<float>(pictureSize.y))),
      rightward(glm::row(view, 0)),
      nearRange(projection[3][2] / (projection[2][2] - 1)),
      upward(glm::row(view, 1)),
      forward(-glm::row(view, 2)),
      size(pictureSize),
      pixelAhead(0.5F * (1.0F - glm::vec2(projection[2])) * glm::vec2(size)) {}

void SolidView::bind(const Buffer& buffer) const {
  glNamedBufferSubData(buffer.id(), 0, sizeof *this, this);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer.id());
}

}  // namespace lockstep::render
