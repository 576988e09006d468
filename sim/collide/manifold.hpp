// What the narrow phase takes and gives. A manifold is the few points that stand for all the
// area over which two shapes touch, or are within a margin of that. Points that nearly coincide are
// merged as they are gathered: they would add no support, and the solver could share a load among
// them in any way.
#pragma once

#include "sim/core/rotation.hpp"
#include "sim/core/shape.hpp"

namespace lockstep {

// A gap under this share of the smaller inner radius counts as closed, so that rounding does not
// make resting contacts flicker.
inline constexpr double closedGap = 1e-3;

template <class Real>
struct Placed {
  Vec3<Real> center;
  Quaternion<Real> orientation;
  Shape<Real> shape;
};

// Between a body `a` and another body or a wall.
template <class Real>
struct ContactPoint {
  Vec3<Real> lever;   // from a's centre to the point, in world axes
  Vec3<Real> normal;  // of unit length, from the other towards a
  Real gap;           // negative in overlap
};

template <class Real, int most = 8>
struct Manifold {
  static constexpr int capacity = most;
  int count;
  ContactPoint<Real> points[capacity];
};

namespace narrow {

// Points closer than this share of the smaller inner radius are one.
inline constexpr double mergedDistance = 1e-2;

// Fills a manifold, and knows the tolerances of its pair.
template <class Real>
struct Gatherer {
  Manifold<Real>& manifold;
  Real size;    // the smaller inner radius
  Real margin;  // how far from closed a point is still wanted

  [[nodiscard]] LOCKSTEP_HD Real closed() const { return Real(closedGap) * size; }
  [[nodiscard]] LOCKSTEP_HD Real reach() const { return closed() + margin; }
  [[nodiscard]] LOCKSTEP_HD Real merged() const { return Real(mergedDistance) * size; }
  // A later choice must win by this much, so that rounding never decides a tie.
  [[nodiscard]] LOCKSTEP_HD Real tie() const { return closed() / 4; }

  // A point out of reach is ignored. Another competes with its twin, or for the last place.
  LOCKSTEP_HD_LARGE void add(ContactPoint<Real> point) const {
    if (!(point.gap <= reach())) return;
    int rival = 0;
    bool hasTwin = false;
    for (int i = 0; i < manifold.count && !hasTwin; ++i) {
      const Vec3<Real> apart = manifold.points[i].lever - point.lever;
      hasTwin = dot(apart, apart) < merged() * merged();
      if (hasTwin || manifold.points[i].gap > manifold.points[rival].gap) rival = i;
    }
    if (!hasTwin && manifold.count < Manifold<Real>::capacity) {
      manifold.points[manifold.count++] = point;
    } else if (point.gap < manifold.points[rival].gap - tie()) {
      manifold.points[rival] = point;
    }
  }
};

}  // namespace narrow
}  // namespace lockstep
