#pragma once

#include <cstdint>
#include <vector>

#include "render/gl.hpp"

namespace lockstep::render {

// An off-screen picture with depth. Everything is drawn into one, so that a screenshot is the same
// with or without a window, and whatever covers that window.
class Canvas {
 public:
  // Throws if a side is beyond the largest that this OpenGL draws.
  explicit Canvas(glm::ivec2 size);
  static int largestSide();

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] GLuint colorTexture() const { return color_.id(); }
  [[nodiscard]] GLuint depthTexture() const { return depth_.id(); }

  void bind() const;
  // Into the bound framebuffer, scaled to the size given.
  void copyTo(glm::ivec2 corner, glm::ivec2 size) const;
  // Red, green, blue and alpha bytes, bottom row first.
  [[nodiscard]] std::vector<std::uint8_t> readPixels() const;

 private:
  glm::ivec2 size_;
  Texture color_;
  Texture depth_;
  Framebuffer framebuffer_;
};

}  // namespace lockstep::render
