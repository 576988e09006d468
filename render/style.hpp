// How a scene is drawn, beyond what its Scenery and the Camera say.
#pragma once

#include <glm/glm.hpp>

namespace lockstep::render {

struct Style {
  // A cutting plane: bodies whose centres have dot(xyz, centre) > w are hidden. The default hides
  // none.
  glm::vec4 cut{0, 0, 0, 1};
  // The stars' brightness, as a factor on the automatic exposure.
  float brightness = 1;
  // Samples along each side of a pixel.
  int supersample = 1;
  // For colour maps: overlapping stars' colours are averaged and not added, so that they stay on
  // the scale.
  bool keepsColors = false;
  // Whether the picture's negative will be shown. Lit solids would look hollow in that, so they are
  // lit on a pale stage and made negative beforehand.
  bool forNegative = false;
};

}  // namespace lockstep::render
