// The direction in which two convex shapes are furthest apart, or overlap least.
//
// The algorithm of Gilbert, Johnson and Keerthi (GJK) finds the point of the Minkowski difference
// a − b that is nearest to the origin. It keeps a triangle of its points, and replaces one corner
// at a time by a support point. That loses its accuracy as the shapes come to touch, and fails when
// they overlap. So here a is held off by a small distance, and each new support plane shortens the
// shift. It is first along the line between the middles, which is a ray cast and finds the side
// that touches even on a flat shape, and then along the best direction so far. With the shallow
// overlaps of a simulation this ends on the facet of least penetration, and needs no second
// algorithm.
#pragma once

#include "sim/collision/convex/convex.hpp"
#include "sim/core/geometry/triangle_mesh.hpp"

namespace lockstep {

// A contact point with the directions that lie in the two features that meet there. See
// gap_acceleration.hpp.
template <class Real>
struct FeaturePoint : ManifoldPoint<Real> {
  Vec3<Real> along[2];  // of any length, and zero where there is none
  int directionsOfA;    // those that lie in a come first
};

namespace narrow {

// Three points of the Minkowski difference, which may coincide, and the nearest point among them.
template <class Real>
struct Simplex {
  Vec3<Real> points[3];
  Vec3<Real> onA[3];
  Vec3<Real> weights;

  // Takes the new point in place of whichever corner brings the triangle nearest to −shift, if any
  // does. Returns whether one did.
  LOCKSTEP_HD bool improve(Vec3<Real> point, Vec3<Real> pointOnA, Vec3<Real> shift) {
    Real least = INFINITY;
    int replaced = -1;
    for (int out = -1; out < 3; ++out) {
      const auto at = [&](int i) { return (i == out ? point : points[i]) + shift; };
      const Vec3<Real> trial = nearestOnTriangle(at(0), at(1), at(2));
      const Vec3<Real> nearest = trial.x * at(0) + trial.y * at(1) + trial.z * at(2);
      if (!(dot(nearest, nearest) < least)) continue;
      least = dot(nearest, nearest);
      replaced = out;
      weights = trial;
    }
    for (int i = 0; i < 3; ++i) {
      points[i] = i == replaced ? point : points[i];
      onA[i] = i == replaced ? pointOnA : onA[i];
    }
    return replaced >= 0;
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> mixOf(const Vec3<Real> (&corners)[3]) const {
    return weights.x * corners[0] + weights.y * corners[1] + weights.z * corners[2];
  }

  // Over a face the normal is taken from its edges, which is exact however small the distance.
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> direction(Vec3<Real> shift) const {
    const Vec3<Real> nearest = mixOf(points) + shift;
    if (!(weights.x > 0 && weights.y > 0 && weights.z > 0)) return normalized(nearest);
    const Vec3<Real> normal = normalized(cross(points[1] - points[0], points[2] - points[0]));
    return dot(normal, nearest) < 0 ? -normal : normal;
  }

  LOCKSTEP_HD void describeFeatures(FeaturePoint<Real>& point) const {
    int found = 0;
    const auto join = [&](int i, int j, Real product) {
      if (!(product > 0) || found == 2) return;
      const Vec3<Real> inA = onA[j] - onA[i];
      const bool ofA = !(inA == Vec3<Real>{});
      const Vec3<Real> along = ofA ? inA : points[i] - points[j];
      const bool leads = found++ == 0 || ofA;
      point.along[1] = leads ? point.along[0] : along;
      if (leads) point.along[0] = along;
      point.directionsOfA += ofA ? 1 : 0;
    };
    join(0, 1, weights.x * weights.y);
    join(1, 2, weights.y * weights.z);
    join(2, 0, weights.z * weights.x);
  }
};

// The deepest point, on a's surface. If the gap exceeds `reach`, only a lower bound on it is valid.
// The result is never worse than a guess of the normal.
template <class Real>
LOCKSTEP_HD_LARGE FeaturePoint<Real> deepestPoint(const Convex<Real>& a, const Convex<Real>& b,
                                                  Real size, Real reach, Vec3<Real> guess = {}) {
  constexpr int mostRounds = 40;
  const Real heldOff = Real(4 * closedGap) * size;
  const Real rounding = Real(sizeof(Real) == 4 ? 1e-6 : 1e-12) * (a.reach + b.reach);
  const Real progress = std::fmax(rounding, Real(1e-6) * size);
  const Real radii = a.radius + b.radius;

  const Vec3<Real> apart = a.middle - b.middle;
  const Vec3<Real> ray = length(apart) > rounding ? normalized(apart) : unitVector<Real>(2);
  Vec3<Real> direction = guess == Vec3<Real>{} ? ray : guess;
  Vec3<Real> normal = direction;
  Real best = -INFINITY;
  Real bottom = 0;           // of a, along the normal
  Real alongRay = INFINITY;  // 0 once the ray is left
  Vec3<Real> shift{};
  Simplex<Real> simplex{};
  for (int round = 0; round < mostRounds; ++round) {
    const Vec3<Real> onA = a.support(-direction);
    const Vec3<Real> point = onA - b.support(direction);
    const Real gap = dot(point, direction);
    if (gap - radii > reach) return {{{}, direction, gap - radii}};
    const bool settled =
        round > 0 && dot(simplex.mixOf(simplex.points) - point, direction) <= rounding;
    bool gains = gap > best + progress;
    if (gap > best - (settled ? progress : 0)) {
      best = gap;
      normal = direction;
      bottom = dot(onA, direction);
    }
    if (alongRay > 0) {
      const Real rise = dot(ray, direction);
      const Real needed = std::fmax(heldOff - gap, Real(0));
      const bool shortens = rise > 0 && needed < (alongRay - progress) * rise;
      alongRay = shortens ? needed / rise : settled ? 0 : alongRay;
      gains = true;
    }
    if (settled && (!gains || shift == Vec3<Real>{})) break;

    if (round == 0) simplex = {{point, point, point}, {onA, onA, onA}};
    shift = alongRay > 0 ? alongRay * ray : std::fmax(heldOff - best, Real(0)) * normal;
    const bool moved = simplex.improve(point, onA, shift);
    const Vec3<Real> next = simplex.direction(shift);
    if (!isFinite(next)) break;
    if (next == direction && (settled || !moved)) {
      if (alongRay == 0) break;
      alongRay = 0;
    }
    direction = next;
  }
  const Vec3<Real> witness = simplex.mixOf(simplex.onA);
  FeaturePoint<Real> deepest{
      {addScaled(witness, bottom - dot(witness, normal) - a.radius, normal), normal, best - radii}};
  simplex.describeFeatures(deepest);
  return deepest;
}

}  // namespace narrow
}  // namespace lockstep
