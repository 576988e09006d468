#pragma once

#include "render/canvas.hpp"

namespace lockstep::render {

// Stands where a picture of ranges has nothing. Its depth is 1.
inline constexpr float emptyRange = 1e30F;

// A body among those of one shape. As in shaders/bodies.glsl.
struct Member {
  glm::vec3 halfExtents;
  std::int32_t body;
};

// What every shader of solids knows of the picture. As in shaders/view.glsl.
struct SolidView {
  // The projection is a perspective one, and may be shifted.
  SolidView(const glm::mat4& view, const glm::mat4& projection, glm::ivec2 pictureSize);

  // Makes it the view of the shaders that follow.
  void bind(const Buffer& buffer) const;

  glm::mat4 toClip;
  glm::vec4 cut{0};
  glm::vec3 eye;
  float pixelAngle;
  glm::vec3 rightward;
  float nearRange;
  glm::vec3 upward;
  float targetRange = 1;
  glm::vec3 forward;
  std::int32_t bodyCount = 0;
  glm::vec4 towardsLamp{0};
  glm::ivec2 size;
  glm::vec2 pixelAhead;
};

}  // namespace lockstep::render
