#pragma once

#include <numbers>

#include "sim/device/rotation.hpp"

namespace lockstep {

enum class ZoneKind : std::uint8_t { box, ball, cylinder, halfSpace };

// A simple part of space. A cylinder's axis is its own z, and a half-space is all below its own z =
// 0.
struct Zone {
  ZoneKind kind = ZoneKind::box;
  Vec3d center{};
  Quaternion<double> orientation{0, 0, 0, 1};
  Vec3d halfExtents{};  // of the box around it

  static Zone ball(Vec3d center, double radius) {
    return {.kind = ZoneKind::ball, .center = center, .halfExtents = {radius, radius, radius}};
  }

  [[nodiscard]] LOCKSTEP_HD Vec3d toOwnAxes(Vec3d point) const {
    return rotated(point - center, inverse(orientation));
  }

  // How far a point lies within each of up to three independent boundaries. The others are
  // infinite.
  [[nodiscard]] LOCKSTEP_HD Vec3d depthsOf(Vec3d point) const {
    const Vec3d own = toOwnAxes(point);
    const Vec3d box = halfExtents - Vec3d{std::abs(own.x), std::abs(own.y), std::abs(own.z)};
    switch (kind) {
      case ZoneKind::box:
        return box;
      case ZoneKind::ball:
        return {halfExtents.x - length(own), HUGE_VAL, HUGE_VAL};
      case ZoneKind::cylinder:
        return {halfExtents.x - length(Vec3d{own.x, own.y, 0}), HUGE_VAL, box.z};
      default:
        return {HUGE_VAL, HUGE_VAL, -own.z};
    }
  }

  // Negative outside.
  [[nodiscard]] LOCKSTEP_HD double depthOf(Vec3d point) const {
    const Vec3d depths = depthsOf(point);
    return std::fmin(depths.x, std::fmin(depths.y, depths.z));
  }

  [[nodiscard]] double volume() const {
    const double box = halfExtents.x * halfExtents.y * halfExtents.z;
    constexpr double pi = std::numbers::pi;
    return box * (kind == ZoneKind::ball ? 4 * pi / 3 : kind == ZoneKind::cylinder ? 2 * pi : 8);
  }

  [[nodiscard]] Zone scaled(double factor) const {
    return {kind, factor * center, orientation, factor * halfExtents};
  }
};

}  // namespace lockstep
