#pragma once

#include <vector>

#include "sim/device/vector.hpp"

namespace lockstep {

// The inertial frame in which a back end stores point masses. Subtracting the system's overall
// position and velocity leaves the floating-point precision for its internal structure.
struct RestFrame {
  // The part of one body's state in this frame that is lost to rounding in world coordinates.
  struct Remainder {
    int body = 0;
    Vec3d position{};
    Vec3d velocity{};
  };

  Vec3d start{};
  Vec3d velocity{};
  double age = 0;  // the time since `start`, accumulated step by step
  std::vector<Remainder> remainders;

  [[nodiscard]] Vec3d origin() const { return start + age * velocity; }
  [[nodiscard]] bool isWorlds() const { return start == Vec3d{} && velocity == Vec3d{}; }
};

}  // namespace lockstep
