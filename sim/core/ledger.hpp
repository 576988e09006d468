#pragma once

#include "sim/device/vector.hpp"

namespace lockstep {

// The energy and momentum that have entered or left a world of rigid bodies. Any other change in
// the totals is numerical error.
struct Ledger {
  double work = 0;         // done by moving walls and kinematic bodies
  double dissipation = 0;  // by friction and impacts
  Vec3d impulse{};         // from walls, kinematic bodies and the uniform field
  Vec3d angularImpulse{};  // about the origin
  // The sums of the impulses' magnitudes, as a scale for errors, since the vectors often cancel.
  double grossImpulse = 0;
  double grossAngularImpulse = 0;

  LOCKSTEP_HD void addImpulse(Vec3d linear, Vec3d angular) {
    *this += {0, 0, linear, angular, length(linear), length(angular)};
  }

  LOCKSTEP_HD void operator+=(const Ledger& other) {
    work += other.work;
    dissipation += other.dissipation;
    impulse += other.impulse;
    angularImpulse += other.angularImpulse;
    grossImpulse += other.grossImpulse;
    grossAngularImpulse += other.grossAngularImpulse;
  }

  [[nodiscard]] Ledger since(const Ledger& earlier) const {
    Ledger difference = *this;
    difference += earlier.scaled(-1);
    return difference;
  }

  // The ledger in other units, given the factors that convert masses, lengths and velocities.
  [[nodiscard]] Ledger scaled(double mass, double length = 1, double velocity = 1) const {
    const double momentum = mass * velocity;
    return {momentum * velocity * work, momentum * velocity * dissipation,
            momentum * impulse,         momentum * length * angularImpulse,
            momentum * grossImpulse,    momentum * length * grossAngularImpulse};
  }
};

}  // namespace lockstep
