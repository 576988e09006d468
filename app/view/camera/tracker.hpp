#pragma once

#include "app/view/annotations/orbit_lines.hpp"
#include "app/view/annotations/trails.hpp"
#include "app/view/color/color_mapper.hpp"

namespace lockstep {

// A body that has been clicked, as of the last update.
struct Inspection {
  Body body;
  std::string name;                // or empty
  std::optional<RigidBody> solid;  // whose shape and material alone are up to date
  bool isFixed = false;
};

// Tracks individual bodies: those with a name or a trail, the inspected one, and the one that the
// camera follows. They are identified by id, which is stable across a series of snapshots.
class Tracker {
 public:
  // Call after publishing, or after the view settings change. Stops tracking a body that no longer
  // exists.
  void locate(DrawnScene& scene, const render::Camera& camera);
  void updateInspection(const ShownBodies& shown);
  void updateOrbits(const ShownBodies& shown, const DrawnScene& scene);
  void forgetTrails() { trails_.clear(); }

  void inspect(std::optional<std::int64_t> id);
  [[nodiscard]] const std::optional<Inspection>& inspection() const { return inspection_; }
  [[nodiscard]] bool inspects() const { return inspectedId_.has_value(); }
  [[nodiscard]] std::optional<glm::vec3> followedPlace() const { return followedPlace_; }
  [[nodiscard]] static bool leavesTrails(const DrawnScene& scene);

  // And the orbits.
  void drawTrails(const DrawnScene& scene, const ColorMapper& colorMapper,
                  const render::Camera& camera, glm::ivec2 size,
                  render::Overlay2D& overlay2d) const;
  void drawNames(const DrawnScene& scene, const render::Camera& camera, glm::ivec2 size,
                 Annotations& annotations) const;

 private:
  std::map<int, glm::vec4> balls_;  // position and radius, by body index
  Trails trails_;
  OrbitLines orbits_;
  std::optional<glm::vec3> followedPlace_;
  std::optional<std::int64_t> inspectedId_;
  std::optional<int> inspected_;
  std::optional<Inspection> inspection_;
};

}  // namespace lockstep
