// Perceptually uniform colour maps. Each map's lightness rises evenly in Oklab, so equal steps look
// equal, and it is readable in greyscale and with colour blindness. None starts so dark that a star
// would vanish.
#pragma once

#include <glm/glm.hpp>

namespace lockstep::render {

enum class ColorMap { heat, sea, grey };

// In sRGB, for a place from 0 to 1.
glm::vec3 colorAt(ColorMap map, float place);

struct ColorScale {
  ColorMap map;
  double low;
  double high;
  bool logarithmic;
};

}  // namespace lockstep::render
