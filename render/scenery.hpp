#pragma once

#include <glm/glm.hpp>

#include <cstdint>
#include <vector>

namespace lockstep::render {

struct Wall {
  glm::vec3 point;
  glm::vec3 normal;
};

// What stays the same from frame to frame, in coordinates where the subject fills the unit ball.
struct Scenery {
  // One for each body, as packed by glm::packUnorm4x8. A star's alpha is its brightness.
  std::vector<std::uint32_t> colors;
  bool solid = false;  // lit spheres, or else stars
  std::vector<Wall> walls;
  float wallTop = 1;
};

}  // namespace lockstep::render
