#pragma once

#include <functional>

#include "render/camera.hpp"
#include "render/gl/framebuffer.hpp"

namespace lockstep::render {

// Supersampling by averaging pictures with subpixel jitter. That is like drawing a larger picture
// and shrinking it, but stays within OpenGL's size limits even at 8K.
class Supersampler {
 public:
  void draw(int side, const Camera& camera, const Framebuffer& framebuffer,
            const std::function<void(const Camera&)>& paint);

 private:
  Program program_{"supersample.comp"};
  glm::ivec2 size_{0};
  Texture sums_;
};

}  // namespace lockstep::render
