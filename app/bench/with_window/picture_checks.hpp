// Whether a picture shows the bodies that it was drawn from.
#pragma once

#include <span>

#include "render/renderer.hpp"

namespace lockstep::bench {

// A renderer that holds the bodies, and where it draws them.
struct Shot {
  render::Renderer& renderer;
  const render::Framebuffer& framebuffer;
  render::Camera camera;
  std::span<const glm::vec4> balls;  // each body's position and radius

  void draw(const render::Style& style = {}) const { renderer.draw(camera, style, framebuffer); }
};

struct PictureCheck {
  double covered;   // the share of the pixels that the bodies change
  double agreeing;  // the share of the places looked at that show what they should
};

// Casts rays at all the spheres, in double, and compares with the depths that were drawn.
PictureCheck checkSpheres(const Shot& shot);

// Paints the stars red and blue by the squares of a chessboard over the picture, and looks for
// those colours in the squares. The renderer keeps them.
PictureCheck checkStars(const Shot& shot);

}  // namespace lockstep::bench
