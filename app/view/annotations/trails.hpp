#pragma once

#include <deque>
#include <functional>
#include <map>

#include "render/camera.hpp"
#include "render/overlay/overlay_2d.hpp"

namespace lockstep {

// A straight piece of a trail or an orbit.
void drawPathPiece(render::Overlay2D& overlay2d, const render::Camera& camera, glm::ivec2 size,
                   glm::vec3 from, glm::vec3 to, glm::vec4 color);

// The recent paths of some bodies. A trail's length is limited by its total turning angle, so
// Mercury's and Jupiter's each cover most of one orbit.
class Trails {
 public:
  // Appends a point to each listed id's trail, and drops the trails of all other bodies.
  void extend(const std::map<std::int64_t, glm::vec3>& places, float cameraDistance);
  void clear() { trails_.clear(); }

  // `colorOf` gives nothing for a body that is hidden.
  void draw(render::Overlay2D& overlay2d, const render::Camera& camera, glm::ivec2 size,
            const std::function<std::optional<glm::vec3>(std::int64_t)>& colorOf) const;

 private:
  struct Point {
    glm::vec3 place;
    double age;  // the trail's cumulative age at this point, where 1 is a full trail
  };
  struct Trail {
    std::deque<Point> points;  // oldest first
    glm::vec3 head;

    void extend(glm::vec3 place, float leastSpacing);
    // Interpolates extra points where the trail bends, because a fast body has few per orbit.
    [[nodiscard]] std::vector<Point> smoothed() const;
  };

  std::map<std::int64_t, Trail> trails_;
};

}  // namespace lockstep
