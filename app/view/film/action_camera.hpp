#pragma once

#include "app/view/drawn_scene.hpp"

namespace lockstep {

// `auto-camera`: it keeps the user's direction, and drifts towards the target and the distance that
// frame the action. That is the bulk of the stars, or the solids that are moving.
class ActionCamera {
 public:
  // After each publishing. With nothing in motion, it goes to `resting`.
  void watch(DrawnScene& scene, const render::Camera& camera, const render::Camera::Pose& resting);
  void forget() { *this = {}; }

  [[nodiscard]] render::Camera::Pose after(double seconds, render::Camera::Pose pose);
  [[nodiscard]] render::Camera::Pose arrived(render::Camera::Pose pose) const;
  [[nodiscard]] bool hasArrived(const render::Camera::Pose& pose) const;

 private:
  std::vector<glm::vec4> movingAmong(const std::vector<glm::vec4>& balls);

  std::vector<glm::vec4> before_;
  std::vector<float> activity_;  // each sampled solid's recent movement
  // A target, and the logarithm of a distance. The camera follows the second, which follows the
  // first, so that it starts and stops gently.
  std::optional<glm::vec4> wanted_;
  std::optional<glm::vec4> lead_;
};

}  // namespace lockstep
