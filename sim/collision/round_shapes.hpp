// Spheres and capsules against each other. A capsule is a sphere swept along its axis, so every
// contact is between two spheres, and the work is to choose them: the closest pair, and the two
// ends of the interval over which the capsules lie side by side.
#pragma once

#include "sim/collision/geometry.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_HD ManifoldPoint<Real> pointBetweenSpheres(Vec3<Real> centerA, Real radiusA,
                                                    Vec3<Real> centerB, Real radiusB) {
  const Vec3<Real> d = centerA - centerB;
  const Real distance = length(d);
  const Real size = std::fmin(radiusA, radiusB);
  // Coincident centres define no normal, and any direction will separate them.
  const Vec3<Real> normal = distance > Real(1e-6) * size ? (1 / distance) * d : unitVector<Real>(2);
  const Real radii = radiusA + radiusB;
  return {(-radiusA / radii) * d, normal, distance - radii};
}

namespace narrow {

// Chooses a capsule's contact points from its deepest point and the ends of the interval that it
// may be resting on. If it lies flat, the deepest point depends on rounding, so only the ends are
// kept.
template <class Real>
LOCKSTEP_HD void addStretch(const ManifoldPoint<Real>& deepest,
                            const ManifoldPoint<Real> (&ends)[2],
                            const ManifoldBuilder<Real>& out) {
  bool supports[2];
  for (int i = 0; i < 2; ++i) {
    supports[i] = ends[i].gap <= out.reach() && dot(ends[i].normal, deepest.normal) > Real(0.9);
  }
  const auto isBeside = [&](int i) {
    return length(ends[i].leverArm - deepest.leverArm) < out.size / 2;
  };
  const int lower = ends[1].gap < ends[0].gap ? 1 : 0;
  if (supports[0] && supports[1] && ends[lower].gap < deepest.gap + out.tie()) {
    // When the capsule tips over an edge, only the deepest point has the correct normal.
    const bool tips = ends[1 - lower].gap > ends[lower].gap + out.closed() && isBeside(lower);
    out.add(tips ? deepest : ends[lower]);
    out.add(ends[1 - lower]);
    return;
  }
  out.add(deepest);
  for (int i = 0; i < 2; ++i) {
    if (supports[i] && !isBeside(i)) out.add(ends[i]);
  }
}

// A unit vector perpendicular to both: the contact normal for two axes that intersect.
template <class Real>
LOCKSTEP_HD Vec3<Real> perpendicularToBoth(Vec3<Real> first, Vec3<Real> second) {
  const Vec3<Real> across = cross(first, second);
  return length(across) > Real(closedGap) ? normalized(across) : perpendicularTo(second);
}

// `b` is a capsule.
template <class Real>
LOCKSTEP_HD_LARGE void roundAgainstCapsule(const PosedShape<Real>& a, const PosedShape<Real>& b,
                                           const ManifoldBuilder<Real>& out) {
  const Line<Real> coreA = coreOf(a, a.center);
  const Line<Real> coreB = coreOf(b, a.center);
  const auto between = [&](PointPair<Real> balls) {
    ManifoldPoint<Real> point =
        pointBetweenSpheres(balls.onA, a.shape.radius, balls.onB, b.shape.radius);
    point.leverArm += balls.onA;
    if (length(balls.onA - balls.onB) < out.tie()) {
      point.normal = perpendicularToBoth(coreA.direction, coreB.direction);
    }
    return point;
  };

  const ManifoldPoint<Real> deepest = between(nearestPoints(coreA, coreB));
  if (deepest.gap > out.reach()) return;
  if (coreA.halfLength == 0) return out.add(deepest);

  ManifoldPoint<Real> ends[2];
  for (int i = 0; i < 2; ++i) {
    const Vec3<Real> end = coreA.at(i == 0 ? -coreA.halfLength : coreA.halfLength);
    const Vec3<Real> onB = coreB.nearestTo(end);
    const bool overhangs = std::abs(dot(end - coreB.center, coreB.direction)) > coreB.halfLength;
    ends[i] = between({overhangs ? coreA.nearestTo(onB) : end, onB});
  }
  addStretch(deepest, ends, out);
}

}  // namespace narrow
}  // namespace lockstep
