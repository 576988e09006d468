#include "render/camera.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace lockstep::render {
namespace {

// The tangent of half the field of view, across the picture's shorter side.
constexpr float halfView = 0.32F;

// The camera's right, up and back axes. They come from the angles, so unlike lookAt they are not
// singular straight above the target.
glm::mat3 axesOf(const Camera::Pose& pose) {
  const glm::vec3 level(std::cos(pose.azimuth), std::sin(pose.azimuth), 0);
  const glm::vec3 right(-level.y, level.x, 0);
  const glm::vec3 back =
      std::cos(pose.elevation) * level + glm::vec3(0, 0, std::sin(pose.elevation));
  return {right, glm::cross(back, right), back};
}

Camera::Pose withinBounds(Camera::Pose pose) {
  pose.distance = glm::clamp(pose.distance, 1e-5F, 1e15F);
  pose.elevation = glm::clamp(pose.elevation, -glm::half_pi<float>(), glm::half_pi<float>());
  return pose;
}

}  // namespace

Camera::Camera(Pose pose) : pose_(withinBounds(pose)) {}

void Camera::orbit(glm::vec2 drag) {
  constexpr float radiansPerHeight = 3.5F;
  pose_.azimuth -= radiansPerHeight * drag.x;
  pose_.elevation += radiansPerHeight * drag.y;
  pose_ = withinBounds(pose_);
}

void Camera::pan(glm::vec2 drag) {
  pose_.target += axesOf(pose_) * glm::vec3(-drag.x, drag.y, 0) * (2 * halfView * distance());
}

void Camera::zoom(float notches) {
  pose_.distance *= std::pow(0.88F, notches);
  pose_ = withinBounds(pose_);
}

Camera Camera::shifted(glm::vec2 pixels) const {
  Camera result = *this;
  result.shift_ = pixels;
  return result;
}

glm::vec3 Camera::eye() const { return pose_.target - distance() * forward(); }

glm::vec3 Camera::forward() const { return -axesOf(pose_)[2]; }

glm::mat4 Camera::view() const {
  return glm::translate(glm::mat4(glm::transpose(axesOf(pose_))), -eye());
}

glm::mat4 Camera::projection(glm::ivec2 size) const {
  const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
  return glm::translate(glm::mat4(1), glm::vec3(2.0F * shift_ / glm::vec2(size), 0)) *
         glm::infinitePerspective(2 * std::atan(halfView / std::min(aspect, 1.0F)), aspect,
                                  distance() / 100);
}

float Camera::pixelsPerUnit(glm::ivec2 size) const {
  return static_cast<float>(std::min(size.x, size.y)) / (2 * halfView * distance());
}

std::optional<glm::vec2> Camera::pixelOf(glm::vec3 point, glm::ivec2 size) const {
  const glm::vec3 seen = (point - eye()) * axesOf(pose_);
  if (!(-seen.z > distance() / 100)) return std::nullopt;
  return 0.5F * glm::vec2(size) + glm::vec2(seen) * (pixelsPerUnit(size) * distance() / -seen.z);
}

glm::vec3 Camera::rayThrough(glm::vec2 pixel, glm::ivec2 size) const {
  const glm::vec2 slope = (pixel - 0.5F * glm::vec2(size)) / (pixelsPerUnit(size) * distance());
  return glm::normalize(axesOf(pose_) * glm::vec3(slope, -1));
}

}  // namespace lockstep::render
