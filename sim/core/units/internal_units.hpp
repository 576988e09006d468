#pragma once

#include "sim/core/settings.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// The units that a back end computes in. For point masses they bring size, mass and G near 1, so
// that single precision holds a galaxy given in grams. Each is a power of two, so converting is
// exact.
struct Units {
  double length = 1;
  double mass = 1;
  double time = 1;

  [[nodiscard]] double velocity() const { return length / time; }
  [[nodiscard]] double acceleration() const { return velocity() / time; }
  [[nodiscard]] double momentum() const { return mass * velocity(); }
  [[nodiscard]] double energy() const { return mass * velocity() * velocity(); }
  [[nodiscard]] double gravitationalConstant() const {
    return acceleration() * length * length / mass;
  }
};

Units unitsFor(const World& world, const Settings& settings);

}  // namespace lockstep
