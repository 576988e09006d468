#pragma once

#include "render/gl/framebuffer.hpp"

namespace lockstep::render {

// The clear value for a texture of ranges (linear depths). It maps to a depth of 1.
inline constexpr float emptyRange = 1e30F;

// Of shaders/solids/bounding_box.glsl, for each box.
inline constexpr int boxVertices = 18;

// An entry in the list of bodies of one shape. As in shaders/solids/bodies.glsl.
struct Member {
  glm::vec3 halfExtents;
  std::int32_t body;
};

// The uniform block that all shaders of solids share. As in shaders/solids/view.glsl.
struct SolidView {
  // The projection must be a perspective one, and may have a subpixel jitter.
  SolidView(const glm::mat4& view, const glm::mat4& projection, glm::ivec2 pictureSize);

  // Uploads it to `buffer`, and binds that for the draws that follow.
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
  glm::vec4 period{0};
};

}  // namespace lockstep::render
