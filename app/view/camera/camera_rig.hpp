#pragma once

#include "engine/config/view_settings.hpp"
#include "render/camera.hpp"

namespace lockstep {

// What the place leaves out frames the scene.
render::Camera::Pose poseOf(const std::optional<CameraPlace>& place, const DisplayMapping& mapping);

// Smooths the camera's motion. The user and the options move a goal, and the camera glides after
// it.
class CameraRig {
 public:
  [[nodiscard]] const render::Camera& camera() const { return camera_; }
  render::Camera& goal() { return goal_; }
  [[nodiscard]] const render::Camera& goal() const { return goal_; }
  [[nodiscard]] bool gliding() const { return camera_.pose() != goal_.pose(); }

  void aim(const std::optional<CameraPlace>& place, const DisplayMapping& mapping);
  [[nodiscard]] CameraPlace place(const DisplayMapping& mapping) const;

  void glide(double seconds);
  // Makes the move to the goal take `seconds`, easing in and out, as for a video. With no value,
  // the camera goes back to following the user's input closely.
  void travel(std::optional<double> seconds) {
    journey_ = seconds ? std::optional(Journey{*seconds}) : std::nullopt;
  }
  void arrive() {
    camera_ = goal_;
    journey_.reset();
  }
  // These two move the goal and the camera alike, so that neither lags.
  void carry(glm::vec3 offset);
  void circle(double degrees);

 private:
  struct Journey {
    double seconds;
    double passed = 0;
  };

  // The share of the remaining distance to cover in this time.
  double shareIn(double seconds);

  std::optional<Journey> journey_;
  render::Camera camera_;
  render::Camera goal_;
};

}  // namespace lockstep
