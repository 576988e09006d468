#pragma once

#include <deque>
#include <functional>
#include <map>

#include "render/camera.hpp"
#include "render/overlay/overlay_2d.hpp"

namespace lockstep {

// The recent paths of some bodies. A trail ends where it has turned most of a circle, so Mercury's
// and Jupiter's are each most of one orbit.
class Trails {
 public:
  // Those of other bodies are dropped.
  void extend(const std::map<int, glm::vec3>& places, float cameraDistance);
  void clear() { trails_.clear(); }

  // `colorOf` gives nothing for a body that is hidden.
  void draw(render::Overlay2D& overlay2d, const render::Camera& camera, glm::ivec2 size,
            const std::function<std::optional<glm::vec3>(int)>& colorOf) const;

 private:
  struct Point {
    glm::vec3 place;
    double age;  // of the trail when it got here, where 1 is a whole trail
  };
  struct Trail {
    std::deque<Point> points;  // oldest first
    glm::vec3 head;

    void extend(glm::vec3 place, float leastSpacing);
    // With points between those of the frames where it bends, since a fast body has few.
    [[nodiscard]] std::vector<Point> smoothed() const;
  };

  std::map<int, Trail> trails_;
};

}  // namespace lockstep
