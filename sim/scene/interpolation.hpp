// The bodies between two snapshots of a run, for a film. It is a picture, and no result.
#pragma once

#include "sim/core/backend.hpp"
#include "sim/device/kepler_drift.hpp"

namespace lockstep {

// Each body follows the cubic that has its position and velocity at both ends. Around a sun that
// holds nearly all the mass, it follows its Kepler orbits from both ends instead, and so may go
// round many times in between.
class Interpolation {
 public:
  // Both must outlive it. Bodies are matched by id, and are those of `from`.
  Interpolation(const World& from, const World& to, double gravitationalConstant,
                const PeriodicBox& box);

  // `share` runs from 0 to 1.
  [[nodiscard]] double timeAt(double share) const { return std::lerp(from_.time, to_.time, share); }
  [[nodiscard]] Body bodyAt(int body, double share) const;
  // As a back end would publish it.
  void display(double share, const DisplayMapping& mapping, std::vector<Vec4f>& buffer) const;

 private:
  static constexpr int none = -1;

  [[nodiscard]] RelativeState onCubic(int body, double share) const;
  [[nodiscard]] RelativeState stateAt(int body, double share) const;

  const World& from_;
  const World& to_;
  PeriodicBox box_;
  std::vector<int> later_;  // each body's place in `to`
  int sun_ = none;
  double gravitationalConstant_;
};

}  // namespace lockstep
