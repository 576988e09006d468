#pragma once

#include "render/gl/framebuffer.hpp"

namespace lockstep::render {

// Antialiases a finished picture by FXAA, in a compute shader.
class Fxaa {
 public:
  void apply(const Framebuffer& framebuffer);

 private:
  Program fxaa_{"fxaa.comp"};
  glm::ivec2 size_{0};
  Texture rough_;
};

}  // namespace lockstep::render
