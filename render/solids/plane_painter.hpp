#pragma once

#include <span>
#include <vector>

#include "render/gl/gl.hpp"
#include "render/scenery.hpp"

namespace lockstep::render {

// Draws flat walls, each cut off where it meets the others. Upright ones are panes of glass, which
// end at periodic sides, and a level floor goes on beyond them in a darker shade. The others are
// opaque, and seen only from the inside.
class PlanePainter {
 public:
  explicit PlanePainter(const Scenery& scenery);

  void place(std::span<const WallPose> poses);
  // Into the GBuffer.
  void drawOpaque(bool pale) const;
  // With premultiplied alpha.
  void drawPanes() const;

 private:
  enum class Kind { opaque, beyondPanes, pane };

  struct Face {
    Plane plane;
    Kind kind;
    glm::mat4 pose{1};
    int firstCorner = 0;
    int corners = 0;
  };

  void draw(const Program& program, Kind kind) const;

  glm::vec3 period_;
  glm::vec3 periodLow_;
  std::vector<Face> faces_;
  Buffer corners_;
  Program opaque_{"view.glsl", "plane.vert", "view.glsl", "surface.glsl", "plane.frag"};
  Program pane_{"view.glsl", "plane.vert", "view.glsl", "studio.glsl", "pane.frag"};
};

}  // namespace lockstep::render
