// The second time derivative of a gap, while both bodies keep their linear and angular velocities.
//
// A shape is a core (a point, segment or box) inflated by a radius, and a contact joins a feature
// of each core: a point, an edge or a face. The normal stays perpendicular to every direction that
// lies in either feature, and so rotates with that body, while the closest points slide along those
// directions. In the remaining directions, the normal follows the line between the points.
#pragma once

#include "sim/collision/geometry.hpp"

namespace lockstep {

template <class Real>
class GapAcceleration {
 public:
  // One side of the contact. `leverArm` leads from the body's centre to the point on its core.
  struct Side {
    Vec3<Real> leverArm;
    Vec3<Real> angularVelocity;
  };

  // `velocity` is that of a's centre relative to b's, and `distance` is between the cores.
  LOCKSTEP_HD GapAcceleration(Vec3<Real> normal, Real distance, Vec3<Real> velocity, Side a, Side b)
      : normal_(normal), distance_(distance), velocity_(velocity), a_(a), b_(b) {}

  // Adds a direction that lies in a core. It is ignored unless it is perpendicular to the normal
  // and independent of those already added.
  LOCKSTEP_HD void addDirection(Vec3<Real> direction, bool ofA) {
    if (count_ == 2 || std::abs(dot(direction, normal_)) > Real(2 * closedGap)) return;
    if (count_ == 1 && length(cross(direction, first_.along)) < Real(0.1)) return;
    (count_++ == 0 ? first_ : second_) = {direction, ofA ? a_.angularVelocity : b_.angularVelocity};
  }

  LOCKSTEP_HD void addAxes(const RoundedBox<Real>& shape, Quaternion<Real> orientation, bool ofA) {
    const Vec3<Real> half = shape.halfExtents;
    if (half.x > 0) addDirection(rotated(unitVector<Real>(0), orientation), ofA);
    if (half.y > 0) addDirection(rotated(unitVector<Real>(1), orientation), ofA);
    if (half.z > 0) addDirection(rotated(unitVector<Real>(2), orientation), ofA);
  }

  // −d²gap/dt², which is positive where the gap accelerates towards closing.
  [[nodiscard]] LOCKSTEP_HD Real inward() const {
    const Vec3<Real> sweepA = cross(a_.angularVelocity, a_.leverArm);
    const Vec3<Real> sweepB = cross(b_.angularVelocity, b_.leverArm);
    const Vec3<Real> relative = velocity_ + sweepA - sweepB;
    const Vec3<Real> slip = addScaled(relative, -dot(relative, normal_), normal_);
    Real opening =
        dot(normal_, cross(a_.angularVelocity, sweepA) - cross(b_.angularVelocity, sweepB));
    if (count_ < 2 && !(distance_ > 0)) return 0;
    if (count_ == 0) return -opening - dot(slip, slip) / distance_;

    // The dual basis of the two tangent directions. If only one was added, the second is
    // perpendicular to it.
    const Vec3<Real> other = count_ == 2 ? second_.along : cross(normal_, first_.along);
    const Real area = dot(normal_, cross(first_.along, other));
    const Vec3<Real> firstDual = (1 / area) * cross(other, normal_);
    const Vec3<Real> otherDual = (1 / area) * cross(normal_, first_.along);
    const Real firstTurn = dot(cross(first_.angularVelocity, normal_), first_.along);
    const Real otherTurn = count_ == 2 ? dot(cross(second_.angularVelocity, normal_), other)
                                       : dot(slip, other) / distance_;
    const Vec3<Real> turning = addScaled(firstTurn * firstDual, otherTurn, otherDual);
    const Vec3<Real> sliding = distance_ * turning - slip;
    opening += dot(turning, slip) - dot(turning, sliding);
    return -opening;
  }

 private:
  struct Direction {
    Vec3<Real> along;
    Vec3<Real> angularVelocity;
  };

  Vec3<Real> normal_;
  Real distance_;
  Vec3<Real> velocity_;
  Side a_;
  Side b_;
  int count_ = 0;
  Direction first_{};
  Direction second_{};
};

}  // namespace lockstep
