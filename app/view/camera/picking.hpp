#pragma once

#include "app/view/drawn_scene.hpp"

namespace lockstep {

struct PickedBody {
  int body;
  float score;  // for a solid, the distance from the eye to its surface
};

// The solid under a pixel, or the nearest star within a few pixels. It reads the renderer's
// positions, so it works while a step is running.
std::optional<PickedBody> bodyAt(glm::vec2 pixel, glm::ivec2 size, const render::Camera& camera,
                                 DrawnScene& scene);

}  // namespace lockstep
