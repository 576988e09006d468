#include "app/view/camera/camera_rig.hpp"

#include <glm/gtc/constants.hpp>

#include "app/view/camera/coordinates.hpp"

namespace lockstep {

using Pose = render::Camera::Pose;

render::Camera::Pose poseOf(const std::optional<CameraPlace>& place,
                            const DisplayMapping& mapping) {
  Pose pose;
  if (place) {
    pose.azimuth = static_cast<float>(glm::radians(std::remainder(place->azimuth, 360)));
    pose.elevation = static_cast<float>(glm::radians(place->elevation));
    if (place->distance) pose.distance = static_cast<float>(mapping.scale * *place->distance);
    if (place->target) pose.target = displayed(*place->target, mapping);
  }
  return pose;
}

void CameraRig::aim(const std::optional<CameraPlace>& place, const DisplayMapping& mapping) {
  const Pose pose = poseOf(place, mapping);
  goal_ = render::Camera(pose);
  // Choose the equivalent azimuth that turns the short way round.
  Pose from = camera_.pose();
  from.azimuth = pose.azimuth + std::remainder(from.azimuth - pose.azimuth, glm::two_pi<float>());
  camera_ = render::Camera(from);
}

CameraPlace CameraRig::place(const DisplayMapping& mapping) const {
  const Pose& pose = goal_.pose();
  return {std::remainder(glm::degrees(pose.azimuth), 360), glm::degrees(pose.elevation),
          pose.distance / mapping.scale, inWorld(pose.target, mapping)};
}

double CameraRig::shareIn(double seconds) {
  constexpr double lagSeconds = 0.07;
  if (!journey_) return -std::expm1(-seconds / lagSeconds);
  const double from = journey_->passed;
  const double whole = journey_->seconds;
  journey_->passed += seconds;
  if (from + seconds >= whole) return 1;
  return 1 - glm::smoothstep(0.0, whole, whole - from - seconds) /
                 glm::smoothstep(0.0, whole, whole - from);
}

void CameraRig::glide(double seconds) {
  constexpr float unnoticed = 2e-4F;
  const Pose& from = camera_.pose();
  const Pose& to = goal_.pose();
  const float zoom = std::log(to.distance / from.distance);
  const float left = glm::distance(from.target, to.target) / from.distance + std::abs(zoom) +
                     std::abs(to.azimuth - from.azimuth) + std::abs(to.elevation - from.elevation);
  const auto share = static_cast<float>(shareIn(seconds));
  const Pose next{glm::mix(from.target, to.target, share), from.distance * std::exp(share * zoom),
                  glm::mix(from.azimuth, to.azimuth, share),
                  glm::mix(from.elevation, to.elevation, share)};
  // Far from the origin, rounding can stall the glide before it arrives.
  if (left < unnoticed || share == 1 || (next == from && share > 0.01F)) return arrive();
  camera_ = render::Camera(next);
}

void CameraRig::carry(glm::vec3 offset) {
  for (render::Camera* camera : {&camera_, &goal_}) {
    Pose pose = camera->pose();
    pose.target += offset;
    *camera = render::Camera(pose);
  }
}

void CameraRig::circle(double degrees) {
  const double turn = glm::radians(degrees);
  // Drop whole turns, or after hours the angle would be so large that a frame's increment rounds
  // away.
  const double whole =
      glm::two_pi<double>() * std::trunc(goal_.pose().azimuth / glm::two_pi<double>());
  for (render::Camera* camera : {&camera_, &goal_}) {
    Pose pose = camera->pose();
    pose.azimuth = static_cast<float>(pose.azimuth + turn - whole);
    *camera = render::Camera(pose);
  }
}

}  // namespace lockstep
