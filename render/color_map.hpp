// Colours for numbers. Each map's lightness rises evenly in Oklab, so equal steps look equal, and
// it reads in grey and to the colour-blind. None starts so dark that a star would vanish.
#pragma once

#include <glm/glm.hpp>

#include "render/choices/choices.hpp"

namespace lockstep::render {

// In sRGB, for a place from 0 to 1.
glm::vec3 colorAt(ColorMap map, float place);

struct ColorScale {
  ColorMap map;
  double low;
  double high;
  bool logarithmic;
};

}  // namespace lockstep::render
