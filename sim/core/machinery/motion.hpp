// Prescribed motion, as a closed form in time, so that it never drifts.
#pragma once

#include <numbers>

#include "sim/device/rotation.hpp"

namespace lockstep {

// The rigid transform and the velocities that a motion gives at one time.
struct Displacement {
  Quaternion<double> rotation;
  Vec3d homePivot;
  Vec3d pivot;
  Vec3d velocity;  // of the pivot
  Vec3d angularVelocity;

  [[nodiscard]] LOCKSTEP_HD Vec3d place(Vec3d home) const {
    return pivot + rotated(home - homePivot, rotation);
  }
  [[nodiscard]] LOCKSTEP_HD Vec3d velocityAt(Vec3d point) const {
    return velocity + cross(angularVelocity, point - pivot);
  }
};

// A rotation about a pivot that translates. A single function of time, the progress, scales both.
struct Motion {
  Vec3d velocity{};
  Vec3d angularVelocity{};
  Vec3d pivot{};
  double start = 0;
  double duration = HUGE_VAL;
  double frequency = 0;  // above 0 it oscillates, and the two velocities are peak values
  bool eased = false;  // accelerates and decelerates within its duration; the velocities are means
  bool onCue = false;  // restarts at each cueMotions call; until the first, `start` may be infinite

  [[nodiscard]] LOCKSTEP_HD Displacement at(double time) const {
    constexpr double fullTurn = 2 * std::numbers::pi;
    const double elapsed = std::fmin(std::fmax(time - start, 0.0), duration);
    double progress = elapsed;
    double rate = time >= start && elapsed < duration ? 1 : 0;
    if (frequency > 0) {
      progress = std::sin(fullTurn * frequency * elapsed) / (fullTurn * frequency);
      rate *= std::cos(fullTurn * frequency * elapsed);
    } else if (eased) {
      progress -= duration * std::sin(fullTurn * elapsed / duration) / fullTurn;
      rate *= 1 - std::cos(fullTurn * elapsed / duration);
    }
    return {rotationBy(progress * angularVelocity), pivot, pivot + progress * velocity,
            rate * velocity, rate * angularVelocity};
  }
};

}  // namespace lockstep
