#pragma once

#include <functional>

#include "app/view/body_metadata.hpp"
#include "app/view/shown_bodies.hpp"
#include "render/camera.hpp"
#include "render/overlay/overlay_2d.hpp"
#include "sim/core/backend.hpp"

namespace lockstep {

// The osculating orbits of some bodies, about the heaviest.
class OrbitLines {
 public:
  // For the planets, and for the `chosen` bodies.
  void update(const ShownBodies& shown, const BodyMetadata& metadata, std::vector<int> chosen,
              const DisplayMapping& mapping);
  void clear() { lines_.clear(); }

  void draw(render::Overlay2D& overlay2d, const render::Camera& camera, glm::ivec2 size,
            const std::function<glm::vec3(int body)>& colorOf) const;

 private:
  std::map<int, std::vector<glm::vec3>> lines_;  // by body, in display coordinates
};

}  // namespace lockstep
