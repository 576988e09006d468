#pragma once

#include <span>

#include "render/gl/gl.hpp"

namespace lockstep::render {

// Reads scattered elements of a buffer back to the host. They are first gathered into a small
// buffer, since reading the large one directly would make the driver move it to host memory.
class Fetcher {
 public:
  std::vector<glm::vec4> fetch(GLuint source, std::span<const int> places);

 private:
  Program program_{"fetch.comp"};
  std::size_t capacity_ = 0;
  Buffer places_;
  Buffer fetched_;
};

}  // namespace lockstep::render
