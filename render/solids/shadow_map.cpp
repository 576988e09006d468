#include "render/solids/shadow_map.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <array>

namespace lockstep::render {
namespace {

constexpr float lampRange = 20;
// Bodies further than this from the line between the lamp and the origin cast no shadow.
constexpr float shadowReach = 1.9F;

}  // namespace

glm::vec3 ShadowMap::towardsLamp() { return glm::normalize(glm::vec3(-0.48F, -0.42F, 0.8F)); }

glm::mat4 ShadowMap::toLamp() {
  return glm::lookAt(lampRange * towardsLamp(), glm::vec3(0), glm::vec3(0, 0, 1));
}

void ShadowMap::begin(glm::ivec2 pictureSize) {
  const int side = std::clamp(3 * std::min(pictureSize.x, pictureSize.y) / 2, 256, 4096);
  if (side != side_) {
    side_ = side;
    ranges_ = makeTexture({side, side}, GL_R32F);
    glNamedFramebufferTexture(framebuffer_.id(), GL_COLOR_ATTACHMENT0, ranges_.id(), 0);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glViewport(0, 0, side_, side_);
  constexpr std::array<float, 4> nothing{emptyRange};
  glClearBufferfv(GL_COLOR, 0, nothing.data());
}

SolidView ShadowMap::view() const {
  return {toLamp(),
          glm::infinitePerspective(2 * std::atan(shadowReach / lampRange), 1.0F,
                                   lampRange - 3 * shadowReach),
          {side_, side_}};
}

}  // namespace lockstep::render
