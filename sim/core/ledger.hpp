#pragma once

#include "sim/device/vector.hpp"

namespace lockstep {

// What has passed into and out of a world of solids, so that the rest of any change is error.
struct Ledger {
  double work = 0;         // of walls and fixed bodies that move
  double dissipation = 0;  // by friction and impacts
  Vec3d impulse{};         // of walls, fixed bodies and the uniform field
  Vec3d angularImpulse{};  // about the origin
  // The sums of their sizes, since they often cancel.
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

  // In other units, which multiply masses, lengths and velocities by these factors.
  [[nodiscard]] Ledger scaled(double mass, double length = 1, double velocity = 1) const {
    const double momentum = mass * velocity;
    return {momentum * velocity * work, momentum * velocity * dissipation,
            momentum * impulse,         momentum * length * angularImpulse,
            momentum * grossImpulse,    momentum * length * grossAngularImpulse};
  }
};

}  // namespace lockstep
