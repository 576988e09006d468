#pragma once

#include <glm/glm.hpp>

#include <optional>

namespace lockstep::render {

// Orbits a target, with z up. As constructed, it frames the unit ball around the origin.
class Camera {
 public:
  // Angles are in radians.
  struct Pose {
    glm::vec3 target{0};
    float distance = 3.2F;
    float azimuth = -1.2F;
    float elevation = 0.6F;

    bool operator==(const Pose&) const = default;
  };

  Camera() = default;
  explicit Camera(Pose pose);

  // A drag is measured as a fraction of the view's height.
  void orbit(glm::vec2 drag);
  void pan(glm::vec2 drag);
  void zoom(float notches);
  // The same view with a subpixel jitter, for supersampling.
  [[nodiscard]] Camera shifted(glm::vec2 pixels) const;

  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] glm::vec3 eye() const;
  // The unit vector from the eye to the target.
  [[nodiscard]] glm::vec3 forward() const;
  [[nodiscard]] float distance() const { return pose_.distance; }
  [[nodiscard]] glm::mat4 view() const;
  [[nodiscard]] glm::mat4 projection(glm::ivec2 size) const;
  // The size in pixels of a unit length at the target.
  [[nodiscard]] float pixelsPerUnit(glm::ivec2 size) const;
  // Projects a point to pixels from the bottom left. Empty if it is behind the near plane.
  [[nodiscard]] std::optional<glm::vec2> pixelOf(glm::vec3 point, glm::ivec2 size) const;
  // The unit direction of the ray through a pixel.
  [[nodiscard]] glm::vec3 rayThrough(glm::vec2 pixel, glm::ivec2 size) const;

 private:
  Pose pose_;
  glm::vec2 shift_{0};
};

}  // namespace lockstep::render
