// The narrow phase's input and output. A contact manifold is a few points that represent the area
// over which two shapes touch, or are within a margin of touching. Points that nearly coincide are
// merged: they would add no support, and would make the contact forces indeterminate.
#pragma once

#include "sim/core/geometry/shape.hpp"
#include "sim/device/rotation.hpp"

namespace lockstep {

template <class Real>
struct PosedShape {
  Vec3<Real> center;
  Quaternion<Real> orientation;
  RoundedBox<Real> shape;
};

// A contact point between a body `a` and another body or a wall.
template <class Real>
struct ManifoldPoint {
  Vec3<Real> leverArm;  // from a's centre to the point, in world axes
  Vec3<Real> normal;    // of unit length, from the other towards a
  Real gap;             // negative in overlap
};

template <class Real, int most = 8>
struct Manifold {
  static constexpr int capacity = most;
  int count;
  ManifoldPoint<Real> points[capacity];
};

namespace narrow {

// Points closer than this fraction of the smaller inner radius are merged.
inline constexpr double mergedDistance = 1e-2;

// Adds points to a manifold, and holds the tolerances for one pair of shapes.
template <class Real>
struct ManifoldBuilder {
  Manifold<Real>& manifold;
  Real size;    // the smaller inner radius
  Real margin;  // points with up to this much more gap are kept as speculative contacts

  [[nodiscard]] LOCKSTEP_HD Real closed() const { return Real(closedGap) * size; }
  [[nodiscard]] LOCKSTEP_HD Real reach() const { return closed() + margin; }
  [[nodiscard]] LOCKSTEP_HD Real merged() const { return Real(mergedDistance) * size; }
  // A later candidate must be better by this much, so that rounding never decides a tie.
  [[nodiscard]] LOCKSTEP_HD Real tie() const { return closed() / 4; }

  // Ignores a point whose gap exceeds reach(). If the point duplicates another, the deeper of the
  // two is kept. In a full manifold it replaces the shallowest point, if it is deeper.
  LOCKSTEP_HD_LARGE void add(ManifoldPoint<Real> point) const {
    if (!(point.gap <= reach())) return;
    int rival = 0;
    bool hasTwin = false;
    for (int i = 0; i < manifold.count && !hasTwin; ++i) {
      const Vec3<Real> apart = manifold.points[i].leverArm - point.leverArm;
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
