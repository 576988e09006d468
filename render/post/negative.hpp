#pragma once

#include "render/gl/framebuffer.hpp"

namespace lockstep::render {

// Makes a picture of light on dark into one of dark on light, in the same hues.
class Negative {
 public:
  void apply(const Framebuffer& framebuffer) const {
    bindImage(0, framebuffer.colorTexture(), GL_READ_WRITE, GL_RGBA8);
    program_.set("size", framebuffer.size());
    program_.dispatch(framebuffer.size());
  }

 private:
  Program program_{"negative.comp"};
};

}  // namespace lockstep::render
