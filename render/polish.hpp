#pragma once

#include "render/canvas.hpp"

namespace lockstep::render {

// Smooths the edges of a finished picture, in a compute shader.
class Polish {
 public:
  void apply(const Canvas& canvas);

 private:
  Program polish_{"polish.comp"};
  glm::ivec2 size_{0};
  Texture rough_;
};

}  // namespace lockstep::render
