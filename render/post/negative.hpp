#pragma once

#include <algorithm>

#include "render/gl/framebuffer.hpp"

namespace lockstep::render {

// As in negative.glsl.
inline glm::vec3 negativeOf(glm::vec3 color) {
  return color +
         (1 - std::max({color.r, color.g, color.b}) - std::min({color.r, color.g, color.b}));
}

// Makes a picture of light on dark into one of dark on light, in the same hues.
class Negative {
 public:
  void apply(const Framebuffer& framebuffer) const {
    bindImage(0, framebuffer.colorTexture(), GL_READ_WRITE, GL_RGBA8);
    program_.set("size", framebuffer.size());
    program_.dispatch(framebuffer.size());
  }

 private:
  Program program_{"negative.glsl", "negative.comp"};
};

}  // namespace lockstep::render
