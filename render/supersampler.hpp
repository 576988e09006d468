#pragma once

#include <functional>

#include "render/camera.hpp"
#include "render/canvas.hpp"

namespace lockstep::render {

// Averages pictures that are shifted within the pixel. That equals drawing a larger picture and
// shrinking it, but needs no more room at 8K than OpenGL has.
class Supersampler {
 public:
  void draw(int side, const Camera& camera, const Canvas& canvas,
            const std::function<void(const Camera&)>& paint);

 private:
  Program program_{"supersample.comp"};
  glm::ivec2 size_{0};
  Texture sums_;
};

}  // namespace lockstep::render
