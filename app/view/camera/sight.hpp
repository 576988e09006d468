// The pointer, and what it points at, in the world's coordinates.
#pragma once

#include <glm/glm.hpp>

#include <optional>

#include "sim/device/vector.hpp"

namespace lockstep {

struct Pointer {
  glm::vec2 pixel;  // from the bottom left of a picture of `size` pixels
  glm::ivec2 size;
};

inline constexpr Pointer middleOfPicture{{0.5F, 0.5F}, {1, 1}};

struct Sight {
  Vec3d eye;
  Vec3d ray;      // through the pointer, of unit length
  Vec3d forward;  // through the middle
  Vec3d target;
  double viewSize;  // the picture's shorter side, at the target

  // Where the ray meets a plane. If it runs away from that, or nearly along it, where it meets the
  // plane through the same point that faces the camera.
  [[nodiscard]] Vec3d onPlane(Vec3d point, Vec3d normal) const {
    constexpr double grazing = 0.12;
    const double range = dot(point - eye, normal) / dot(ray, normal);
    return std::abs(dot(ray, normal)) > grazing && range > 0 ? eye + range * ray : atDepthOf(point);
  }
  [[nodiscard]] Vec3d atDepthOf(Vec3d point) const {
    return eye + (dot(point - eye, forward) / dot(ray, forward)) * ray;
  }
};

// A body, or else a plane, or neither.
struct Hit {
  std::optional<Vec3d> point;
  std::optional<std::int64_t> body;
  Vec3d center{};  // these three of the body
  double radius = 0;
  bool isFreeSolid = false;
  std::optional<int> wall;
};

}  // namespace lockstep
