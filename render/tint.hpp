#pragma once

#include <optional>

#include "render/color_map.hpp"
#include "render/gl/gl.hpp"

namespace lockstep::render {

// Maps each body's scalar to a colour, in a buffer that replaces the bodies' own colours. So the
// drawing passes need not know about colour maps.
class Tint {
 public:
  explicit Tint(bool solid);

  // The body buffer and the bodies' own colours must be bound as for drawing.
  void apply(const ColorScale& scale, int count);
  [[nodiscard]] GLuint colors() const { return colors_.id(); }

 private:
  int count_ = 0;
  Program program_{"tint.comp"};
  Buffer colors_;
  std::optional<ColorMap> map_;
  Buffer palette_;
};

}  // namespace lockstep::render
