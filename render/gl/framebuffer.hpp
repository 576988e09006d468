#pragma once

#include <cstdint>
#include <vector>

#include "render/gl/gl.hpp"

namespace lockstep::render {

// An off-screen colour and depth target. Everything is drawn into one, so that a screenshot is the
// same with or without a window, and even if that window is covered.
class Framebuffer {
 public:
  // Throws if a side is beyond the largest that this OpenGL draws.
  explicit Framebuffer(glm::ivec2 size);
  static int largestSide();

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] GLuint colorTexture() const { return color_.id(); }
  [[nodiscard]] GLuint depthTexture() const { return depth_.id(); }

  void bind() const;
  // Blits into the bound framebuffer, scaled to the size given.
  void copyTo(glm::ivec2 corner, glm::ivec2 size) const;
  // Red, green, blue and alpha bytes, bottom row first.
  [[nodiscard]] std::vector<std::uint8_t> readPixels() const;

 private:
  glm::ivec2 size_;
  Texture color_;
  Texture depth_;
  FramebufferObject framebuffer_;
};

}  // namespace lockstep::render
