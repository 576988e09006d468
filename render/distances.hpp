#pragma once

#include "render/gl/rows.hpp"
#include "render/renderer.hpp"

namespace lockstep::render {

// Compares the bodies of two renderers where they lie, so that no position leaves the GPU.
class Distances {
 public:
  // `places` has each body's index in the other renderer, or −1. If it is empty, they are the same.
  void match(const std::vector<std::int32_t>& places) {
    places_ = makeBuffer(places);
    program_.set("inOrder", static_cast<int>(places.empty()));
  }

  // Replaces the scalars of `renderer`. `unit` is the world's length that is 1 in the scenery.
  void measure(Renderer& renderer, const Scenery& scenery, const Renderer& other,
               double unit) const {
    const auto count = static_cast<int>(scenery.colors.size());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, renderer.bodyBuffer());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, other.bodyBuffer());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, places_.id());
    program_.set("count", count);
    program_.set("solid", static_cast<int>(scenery.solid));
    program_.set("period", scenery.period);
    program_.set("unitLogarithm", static_cast<float>(std::log10(unit)));
    program_.dispatch(inRows(count));
  }

 private:
  Program program_{"distance.comp"};
  Buffer places_;
};

}  // namespace lockstep::render
