// A joint ties a frame on one body to a frame on another, or on the world.
#pragma once

#include <numbers>
#include <string>

#include "sim/device/rotation.hpp"

namespace lockstep {

enum class JointKind : std::uint8_t { ball, hinge, slider, fixed, distance };

inline constexpr int theWorld = -1;

// A point with axes, of which z is the joint's axis.
struct JointFrame {
  Vec3d anchor{};
  Quaternion<double> axes{0, 0, 0, 1};

  // The frame in the world, if this one is given in a body's own axes.
  [[nodiscard]] LOCKSTEP_HD JointFrame on(Vec3d position, Quaternion<double> orientation) const {
    return {position + rotated(anchor, orientation), composed(axes, orientation)};
  }
  [[nodiscard]] LOCKSTEP_HD Vec3d axis(int which) const {
    return rotated(unitVector<double>(which), axes);
  }
};

// It holds the joint's coordinate at `speed`, with a force or torque from `least` to `most`. If
// those are equal, it is a constant load.
struct Motor {
  double speed = 0;
  double least = 0;
  double most = 0;
};

// How far a joint's frames are from where it wants them, in the base's axes.
struct JointMisfit {
  Vec3d offset;
  Vec3d twist;        // a small rotation vector
  double coordinate;  // a hinge's angle, a slider's travel, or the distance
};

struct JointDefinition {
  JointKind kind = JointKind::ball;
  int body = 0;
  int base = theWorld;  // the coordinate is of the body relative to this one
  JointFrame onBody{};
  JointFrame onBase{};
  // The limits of the coordinate. A distance joint whose limits are equal is a rigid rod.
  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;
  double restitution = 0;  // at the limits
  Motor motor{};
  bool collides = false;    // whether its two bodies also touch each other
  int wall = -1;            // for a rope, the anchor that stands for the world, and moves its end
  double until = HUGE_VAL;  // when it lets go, on the clock of the motions

  [[nodiscard]] LOCKSTEP_HD bool isRod() const {
    return kind == JointKind::distance && lowest == highest;
  }
  // Whether it is nothing but limits on a distance, which act as frictionless contacts do.
  [[nodiscard]] LOCKSTEP_HD bool isTether() const {
    return kind == JointKind::distance && !isRod() && motor.least == 0 && motor.most == 0;
  }
  [[nodiscard]] LOCKSTEP_HD bool hasLowerLimit() const {
    return !isRod() && lowest > (kind == JointKind::distance ? 0 : -HUGE_VAL);
  }
  [[nodiscard]] LOCKSTEP_HD bool hasUpperLimit() const { return !isRod() && highest < HUGE_VAL; }

  // Takes both frames in the world. A hinge counts its whole turns from `lastCoordinate`.
  [[nodiscard]] LOCKSTEP_HD JointMisfit misfitOf(const JointFrame& moving, const JointFrame& still,
                                                 double lastCoordinate) const {
    const Vec3d offset = rotated(moving.anchor - still.anchor, inverse(still.axes));
    const Quaternion<double> turn = composed(moving.axes, inverse(still.axes));
    const Vec3d twist = (turn.w < 0 ? -2.0 : 2.0) * turn.xyz();
    switch (kind) {
      case JointKind::ball:
        return {offset, {}, 0};
      case JointKind::hinge: {
        constexpr double fullTurn = 2 * std::numbers::pi;
        const double angle = 2 * std::atan2(turn.z, turn.w);
        return {offset, cross(unitVector<double>(2), rotated(unitVector<double>(2), turn)),
                angle + fullTurn * std::rint((lastCoordinate - angle) / fullTurn)};
      }
      case JointKind::slider:
        return {{offset.x, offset.y, 0}, twist, offset.z};
      case JointKind::fixed:
        return {offset, twist, 0};
      default:
        return {{}, {}, length(offset)};
    }
  }

  // How far a coordinate lies outside the limits.
  [[nodiscard]] LOCKSTEP_HD double excessOf(double coordinate) const {
    return coordinate - std::fmin(std::fmax(coordinate, lowest), highest);
  }

  // The largest error of a misfit, as a length. An angle counts as its arc at `radius`.
  [[nodiscard]] LOCKSTEP_HD double errorOf(const JointMisfit& misfit, double radius) const {
    const double excess = std::abs(excessOf(misfit.coordinate));
    return std::fmax(std::fmax(length(misfit.offset), radius * length(misfit.twist)),
                     kind == JointKind::hinge ? radius * excess : excess);
  }
};

// What a joint did in the last step. It is both an output and the warm start for the next solve.
struct JointState {
  Vec3d force{};     // on the body, in all
  Vec3d torque{};    // likewise, about its anchor
  double drive = 0;  // the motor's share, as a force or torque along the coordinate
  double stop = 0;   // the limits' share
  double coordinate = 0;
  Vec3d offset{};  // from the base's anchor to the body's; it picks the image across periodic sides
  int stalledSteps = 0;  // in a row, in which a motor of unlimited force fell far behind
  double lead = 0;       // how far position correction has moved a motor's coordinate

  [[nodiscard]] JointState scaled(double factor) const {
    JointState state = *this;
    state.force = factor * force;
    state.torque = factor * torque;
    state.drive *= factor;
    state.stop *= factor;
    return state;
  }
};

struct Joint : JointDefinition {
  JointState state{};
  std::string name{};
};

}  // namespace lockstep
