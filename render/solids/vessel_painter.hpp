#pragma once

#include <span>
#include <vector>

#include "render/gl/gl.hpp"
#include "render/scenery.hpp"

namespace lockstep::render {

// Draws vessels as glass, with premultiplied alpha.
class VesselPainter {
 public:
  explicit VesselPainter(const Scenery& scenery);

  void draw(std::span<const WallPose> poses) const;

 private:
  struct Glass {
    int wall;
    int points;
    Buffer outline;
  };

  std::vector<Glass> vessels_;
  Program program_{"view.glsl",   "vessel.vert", "view.glsl",
                   "studio.glsl", "glass.glsl",  "vessel.frag"};
};

}  // namespace lockstep::render
