#pragma once

#include <vector>

#include "render/camera.hpp"
#include "render/gl/framebuffer.hpp"

namespace lockstep::render {

// An axis-aligned box. As in shaders/overlay/wire_box.vert.
struct WireBox {
  glm::vec4 low;
  glm::vec4 high;
};

// Draws the edges of boxes over a finished picture, faintly enough to see thousands through.
class WireBoxes {
 public:
  void place(const std::vector<WireBox>& boxes);
  void draw(const Camera& camera, const Framebuffer& framebuffer) const;

 private:
  Program program_{"wire_box.vert", "wire_box.frag"};
  VertexArray noAttributes_ = makeVertexArray();
  Buffer boxes_;
  int count_ = 0;
};

}  // namespace lockstep::render
