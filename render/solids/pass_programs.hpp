#pragma once

#include <array>
#include <optional>

#include "render/gl/gl.hpp"

namespace lockstep::render {

// What opaque things are drawn into, or as.
enum class Pass { shadowMap, gBuffer, ghosts };

// One pair of shaders for every pass. The fragment shader hands its surface to `keep`, which each
// pass defines to write its own outputs. A program is compiled when it is first needed.
class PassPrograms {
 public:
  // `vertexFiles` ends with the vertex shader.
  PassPrograms(std::initializer_list<std::string_view> vertexFiles, std::string_view fragmentShader)
      : vertexFiles_(vertexFiles), fragmentShader_(fragmentShader) {}

  const Program& use(Pass pass);

 private:
  std::vector<std::string_view> vertexFiles_;
  std::string_view fragmentShader_;
  std::array<std::optional<Program>, 3> programs_;
};

}  // namespace lockstep::render
