// Segments and oriented boxes, and their closest points. All are in world axes, but relative to the
// centre of the first body, so that float keeps its precision far from the world's origin.
#pragma once

#include "sim/collision/manifold.hpp"

namespace lockstep::narrow {

template <class Real>
LOCKSTEP_HD Real clampedTo(Real value, Real limit) {
  return std::fmin(std::fmax(value, -limit), limit);
}

// The sign, with +1 for zero.
template <class Real>
LOCKSTEP_HD Real sideOf(Real value) {
  return value < 0 ? Real(-1) : Real(1);
}

template <class Real>
LOCKSTEP_HD Vec3<Real> perpendicularTo(Vec3<Real> direction) {
  return normalized(cross(direction, unitVector<Real>(std::abs(direction.x) < Real(0.6) ? 0 : 1)));
}

// Directions whose cross product is shorter than this are parallel.
inline constexpr double parallelSine = 1e-5;

// A segment: a box's edge, or a capsule's axis (its "core"). A sphere's core has zero length.
template <class Real>
struct Line {
  Vec3<Real> center;
  Vec3<Real> direction;  // of unit length
  Real halfLength;

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> at(Real along) const {
    return addScaled(center, along, direction);
  }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> nearestTo(Vec3<Real> point) const {
    return at(clampedTo(dot(point - center, direction), halfLength));
  }
};

template <class Real>
LOCKSTEP_HD Line<Real> coreOf(const PosedShape<Real>& body, Vec3<Real> origin) {
  return {body.center - origin, rotated(unitVector<Real>(2), body.orientation),
          body.shape.halfExtents.z};
}

template <class Real>
struct PointPair {
  Vec3<Real> onA, onB;
};

// The closest points of two segments. It starts from those of the infinite lines, and projects onto
// each segment in turn to account for the ends.
template <class Real>
LOCKSTEP_HD PointPair<Real> nearestPoints(const Line<Real>& a, const Line<Real>& b) {
  const Vec3<Real> across = cross(a.direction, b.direction);
  const Real sine2 = dot(across, across);
  const Real along = sine2 > Real(parallelSine * parallelSine)
                         ? dot(cross(b.center - a.center, b.direction), across) / sine2
                         : 0;
  const Vec3<Real> onB = b.nearestTo(a.at(clampedTo(along, a.halfLength)));
  return {a.nearestTo(onB), onB};
}

template <class Real>
struct OrientedBox {
  static constexpr int cornerCount = 8;
  static constexpr int edgeCount = 12;

  Vec3<Real> center;
  Vec3<Real> axes[3];
  Real half[3];

  // Half the length of the box's projection on a unit vector.
  [[nodiscard]] LOCKSTEP_HD Real reach(Vec3<Real> direction) const {
    Real sum = 0;
    for (int k = 0; k < 3; ++k) sum = multiplyAdd(half[k], std::abs(dot(axes[k], direction)), sum);
    return sum;
  }

  [[nodiscard]] LOCKSTEP_HD int axisNearest(Vec3<Real> direction) const {
    int best = 0;
    for (int k = 1; k < 3; ++k) {
      if (std::abs(dot(axes[k], direction)) > std::abs(dot(axes[best], direction))) best = k;
    }
    return best;
  }

  // The vector from the centre to one of the two faces normal to axis k.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> toFace(int k, bool positive) const {
    return (positive ? half[k] : -half[k]) * axes[k];
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> corner(int index) const {
    return center + toFace(0, index & 1) + toFace(1, index & 2) + toFace(2, index & 4);
  }

  // Edges 4k to 4k + 3 run along axis k.
  [[nodiscard]] LOCKSTEP_HD Line<Real> edge(int index) const {
    const int k = index / 4;
    return {center + toFace((k + 1) % 3, index & 1) + toFace((k + 2) % 3, index & 2), axes[k],
            half[k]};
  }

  // Of the edges along axis k, the one furthest in a direction.
  [[nodiscard]] LOCKSTEP_HD int edgeTowards(int k, Vec3<Real> direction) const {
    return 4 * k + int(dot(axes[(k + 1) % 3], direction) > 0) +
           2 * int(dot(axes[(k + 2) % 3], direction) > 0);
  }

  // The vector from the box's closest point to `point`. It is zero inside the box.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> excess(Vec3<Real> point) const {
    Vec3<Real> sum{};
    for (int k = 0; k < 3; ++k) {
      const Real along = dot(point - center, axes[k]);
      sum = addScaled(sum, along - clampedTo(along, half[k]), axes[k]);
    }
    return sum;
  }
};

template <class Real>
LOCKSTEP_HD OrientedBox<Real> boxOf(const PosedShape<Real>& body, Vec3<Real> origin) {
  const Vec3<Real> half = body.shape.halfExtents;
  OrientedBox<Real> box{body.center - origin, {}, {half.x, half.y, half.z}};
  for (int k = 0; k < 3; ++k) box.axes[k] = rotated(unitVector<Real>(k), body.orientation);
  return box;
}

}  // namespace lockstep::narrow
