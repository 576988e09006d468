#pragma once

#include <optional>
#include <span>

#include "render/gl/gl.hpp"

namespace lockstep::render {

struct Lines {
  // Takes two ends for each.
  explicit Lines(std::span<const glm::vec3> ends);

  Buffer buffer;
  int count;
};

// Draws antialiased hairlines among the solids, with premultiplied alpha.
class LinePainter {
 public:
  // The colour is in sRGB, with its opacity.
  void draw(const Lines& lines, const glm::mat4& pose, glm::vec4 color, bool dashed = false);

 private:
  std::optional<Program> program_;
};

}  // namespace lockstep::render
