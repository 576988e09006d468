// Converts between world coordinates and the renderer's display coordinates.
#pragma once

#include <glm/glm.hpp>

#include "sim/core/backend.hpp"

namespace lockstep {

inline glm::vec3 toGlm(Vec3d v) { return glm::dvec3(v.x, v.y, v.z); }

inline glm::vec3 displayed(Vec3d point, const DisplayMapping& mapping) {
  return toGlm(mapping.scale * (point - mapping.origin));
}

inline Vec3d inWorld(glm::vec3 point, const DisplayMapping& mapping) {
  return mapping.origin + (1 / mapping.scale) * Vec3d{point.x, point.y, point.z};
}

}  // namespace lockstep
