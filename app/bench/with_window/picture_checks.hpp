// Checks that a rendered picture really shows the bodies that it was drawn from.
#pragma once

#include <span>

#include "render/renderer.hpp"

namespace lockstep::bench {

// A renderer that holds the bodies, with the framebuffer and camera to draw them with.
struct Shot {
  render::Renderer& renderer;
  const render::Framebuffer& framebuffer;
  render::Camera camera;
  std::span<const glm::vec4> balls;  // each body's position and radius

  void draw(const render::Style& style = {}) const { renderer.draw(camera, style, framebuffer); }
};

struct PictureCheck {
  double covered;   // the share of the pixels that the bodies change
  double agreeing;  // the share of the tested places that show the expected result
};

// Casts rays at the spheres in double precision, and compares the hits with the depth buffer.
PictureCheck checkSpheres(const Shot& shot);

// Colours the stars red or blue by a chessboard laid over the picture, and checks each square's
// colour. The renderer is left with those colours.
PictureCheck checkStars(const Shot& shot);

}  // namespace lockstep::bench
