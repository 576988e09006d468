#pragma once

#include "sim/device/vector.hpp"

namespace lockstep {

// A bounding box along the axes. It starts empty.
struct Box3d {
  Vec3d low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3d high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  static LOCKSTEP_HD Box3d around(Vec3d center, double reach) {
    return {center - Vec3d{reach, reach, reach}, center + Vec3d{reach, reach, reach}};
  }

  LOCKSTEP_HD void add(const Box3d& other) {
    low = {lesser(low.x, other.low.x), lesser(low.y, other.low.y), lesser(low.z, other.low.z)};
    high = {greater(high.x, other.high.x), greater(high.y, other.high.y),
            greater(high.z, other.high.z)};
  }

  LOCKSTEP_HD void add(Vec3d center, double reach = 0) { add(around(center, reach)); }

  [[nodiscard]] LOCKSTEP_HD Vec3d middle() const { return 0.5 * (low + high); }
  [[nodiscard]] LOCKSTEP_HD Vec3d sides() const { return high - low; }
  [[nodiscard]] LOCKSTEP_HD bool isEmpty() const { return low.x > high.x; }

  [[nodiscard]] LOCKSTEP_HD bool meets(const Box3d& other) const {
    return low.x <= other.high.x && low.y <= other.high.y && low.z <= other.high.z &&
           other.low.x <= high.x && other.low.y <= high.y && other.low.z <= high.z;
  }

  // The minimum of dot(p, v) over all points p of the box.
  [[nodiscard]] LOCKSTEP_HD double leastDot(Vec3d v) const {
    return std::fmin(low.x * v.x, high.x * v.x) + std::fmin(low.y * v.y, high.y * v.y) +
           std::fmin(low.z * v.z, high.z * v.z);
  }
};

}  // namespace lockstep
