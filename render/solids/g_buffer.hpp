#pragma once

#include "render/gl/framebuffer.hpp"

namespace lockstep::render {

// The G-buffer for deferred shading: the albedo ("paint") and normal of the nearest opaque surface
// at each pixel, as shaders/solids/surface.glsl packs them. It shares the framebuffer's depth.
class GBuffer {
 public:
  // Clears it and binds it as the render target.
  void begin(const Framebuffer& framebuffer);

  [[nodiscard]] const Texture& paints() const { return paints_; }
  [[nodiscard]] const Texture& normals() const { return normals_; }

 private:
  glm::ivec2 size_{0};
  Texture paints_;
  Texture normals_;
  FramebufferObject framebuffer_ = makeFramebuffer();
};

}  // namespace lockstep::render
