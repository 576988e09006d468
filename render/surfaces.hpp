#pragma once

#include "render/canvas.hpp"

namespace lockstep::render {

// The nearest opaque surface at each pixel of a canvas, before it is lit: its paint and normal as
// shaders/surface.glsl packs them, and the canvas's own depth.
class Surfaces {
 public:
  // Empties it and makes it the target of drawing.
  void begin(const Canvas& canvas);

  [[nodiscard]] const Texture& paints() const { return paints_; }
  [[nodiscard]] const Texture& normals() const { return normals_; }

 private:
  glm::ivec2 size_{0};
  Texture paints_;
  Texture normals_;
  Framebuffer framebuffer_ = makeFramebuffer();
};

}  // namespace lockstep::render
