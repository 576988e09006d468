#pragma once

#include <vector>

#include "sim/device/vector.hpp"

namespace lockstep {

// The inertial frame in which a back end holds point masses, so that its digits go to their
// structure and not to where the whole is, or how fast it moves.
struct RestFrame {
  // What the world's doubles have no digits for, of one body's state in the frame.
  struct Remainder {
    int body = 0;
    Vec3d position{};
    Vec3d velocity{};
  };

  Vec3d start{};
  Vec3d velocity{};
  double age = 0;  // as the steps have summed it
  std::vector<Remainder> remainders;

  [[nodiscard]] Vec3d origin() const { return start + age * velocity; }
  [[nodiscard]] bool isWorlds() const { return start == Vec3d{} && velocity == Vec3d{}; }
};

}  // namespace lockstep
