// The second derivative of a gap, while both bodies keep their velocities and spins.
//
// A contact joins two cores: a point, a line or a face of each. The normal stays square to every
// direction that lies in either, and so turns with that body, while the nearest points slide along
// them. In the directions that remain, the normal follows the line between the points.
#pragma once

#include "sim/collide/geometry.hpp"

namespace lockstep {

template <class Real>
class Curving {
 public:
  // One side of the contact. `lever` leads from its centre to the point on its core.
  struct Side {
    Vec3<Real> lever;
    Vec3<Real> spin;
  };

  // `velocity` is that of a's centre relative to b's, and `distance` is between the cores.
  LOCKSTEP_HD Curving(Vec3<Real> normal, Real distance, Vec3<Real> velocity, Side a, Side b)
      : normal_(normal), distance_(distance), velocity_(velocity), a_(a), b_(b) {}

  // Offers a direction that lies in a core. It counts if it is square to the normal, and new.
  LOCKSTEP_HD void addDirection(Vec3<Real> direction, bool ofA) {
    if (count_ == 2 || std::abs(dot(direction, normal_)) > Real(2 * closedGap)) return;
    if (count_ == 1 && length(cross(direction, first_.along)) < Real(0.1)) return;
    (count_++ == 0 ? first_ : second_) = {direction, ofA ? a_.spin : b_.spin};
  }

  LOCKSTEP_HD void addAxes(const Shape<Real>& shape, Quaternion<Real> orientation, bool ofA) {
    const Vec3<Real> half = shape.halfExtents;
    if (half.x > 0) addDirection(rotated(unitVector<Real>(0), orientation), ofA);
    if (half.y > 0) addDirection(rotated(unitVector<Real>(1), orientation), ofA);
    if (half.z > 0) addDirection(rotated(unitVector<Real>(2), orientation), ofA);
  }

  // Positive where the gap would shut faster and faster.
  [[nodiscard]] LOCKSTEP_HD Real inward() const {
    const Vec3<Real> sweepA = cross(a_.spin, a_.lever);
    const Vec3<Real> sweepB = cross(b_.spin, b_.lever);
    const Vec3<Real> relative = velocity_ + sweepA - sweepB;
    const Vec3<Real> slip = addScaled(relative, -dot(relative, normal_), normal_);
    Real opening = dot(normal_, cross(a_.spin, sweepA) - cross(b_.spin, sweepB));
    if (count_ < 2 && !(distance_ > 0)) return 0;
    if (count_ == 0) return -opening - dot(slip, slip) / distance_;

    // Each direction's dual is square to the other, which with one alone is the line across it.
    const Vec3<Real> other = count_ == 2 ? second_.along : cross(normal_, first_.along);
    const Real area = dot(normal_, cross(first_.along, other));
    const Vec3<Real> firstDual = (1 / area) * cross(other, normal_);
    const Vec3<Real> otherDual = (1 / area) * cross(normal_, first_.along);
    const Real firstTurn = dot(cross(first_.spin, normal_), first_.along);
    const Real otherTurn =
        count_ == 2 ? dot(cross(second_.spin, normal_), other) : dot(slip, other) / distance_;
    const Vec3<Real> turning = addScaled(firstTurn * firstDual, otherTurn, otherDual);
    const Vec3<Real> sliding = distance_ * turning - slip;
    opening += dot(turning, slip) - dot(turning, sliding);
    return -opening;
  }

 private:
  struct Direction {
    Vec3<Real> along;
    Vec3<Real> spin;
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
