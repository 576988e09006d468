// Continuous collision detection: follows two shapes through a step, to where they first touch.
//
// Times are relative to the step's midpoint, and each shape keeps its linear and angular velocity.
// Shapes that rest on each other, or stay apart, are evaluated at the midpoint. Shapes that collide
// are evaluated at the time of impact, so that the normal is that of the impact. Newton's method
// finds that time from each point's gap and closing speed, looking as far as the next midpoint.
#pragma once

#include <limits>

#include "sim/collision/manifold.hpp"

namespace lockstep {

// A gap that changes by less in a step, as a fraction of the smaller inner radius, is at rest.
inline constexpr double slowClosing = 3 * closedGap;

// A body that follows a curved surface moves along chords, and so meets the surface at a normal
// speed of curving · dt / 2. The bound is this factor times curving · dt, to allow for changes of
// speed.
template <class Real>
inline constexpr Real chordMargin = 1.25;

// Whether a gap that changes this much in a step belongs to a persistent contact: a body that rests
// on a surface or follows its curve. Otherwise the contact is an impact or is separating.
template <class Real>
LOCKSTEP_HD bool followsSurface(Real change, Real curving, Real dt, Real size) {
  return std::abs(change) <=
         Real(slowClosing) * size + chordMargin<Real> * std::abs(curving) * dt * dt;
}

// The motion of a body `a` relative to its partner's centre.
template <class Real>
struct RelativeMotion {
  Vec3<Real> offset;  // at the midpoint
  Vec3<Real> velocity;
  Vec3<Real> angularVelocity;
  Vec3<Real> partnerAngularVelocity;

  [[nodiscard]] LOCKSTEP_HD Vec3<Real> offsetAt(Real time) const {
    return addScaled(offset, time, velocity);
  }
  [[nodiscard]] LOCKSTEP_HD Vec3<Real> velocityAt(Vec3<Real> leverArm, Real time) const {
    return velocity + cross(angularVelocity, leverArm) -
           cross(partnerAngularVelocity, leverArm + offsetAt(time));
  }
  [[nodiscard]] LOCKSTEP_HD Real rateOf(const ManifoldPoint<Real>& point, Real time) const {
    return dot(point.normal, velocityAt(point.leverArm, time));
  }
};

template <class Real>
struct Sweep {
  RelativeMotion<Real> motion;
  Real dt;
  Real size;    // the smaller inner radius
  Real travel;  // an upper bound on the change of any gap in one step
  Real margin;  // points that come within this distance of touching are reported too
  // Whether a manifold is cheap, and is empty only where the shapes are far apart.
  bool simple;

  // manifoldAt(time, margin) is the narrow phase, and curvingOf(point, time) is as in
  // gap_acceleration.hpp. Calls found(point, time, curving), with the gap extrapolated linearly to
  // the midpoint.
  template <class ManifoldAt, class CurvingOf, class Found>
  LOCKSTEP_HD void run(ManifoldAt manifoldAt, CurvingOf curvingOf, Found found) const {
    Search search;
    decltype(manifoldAt(dt, margin)) manifold;
    do {
      manifold = manifoldAt(search.time, margin + travel);
    } while (travel > Real(slowClosing) * size && goesOn(search, manifold, curvingOf));

    const Real time = search.time;
    for (int i = 0; i < manifold.count; ++i) {
      auto point = manifold.points[i];
      const Real rate = motion.rateOf(point, time);
      const Real curving = std::fmax(curvingOf(point, time), Real(0));
      // After a near miss, extrapolating back to the start would report a false overlap.
      point.gap -= (time > 0 && rate > 0 ? -dt / 2 : time) * rate;
      const Real least = point.gap + std::fmin(rate * dt, -rate * dt / 2) - curving * dt * dt / 2;
      if (least <= closed() + margin) found(point, time, curving);
    }
  }

  // Whether `run` will probably search for a time of impact, given the deepest point at the
  // midpoint.
  [[nodiscard]] LOCKSTEP_HD bool looksLikeImpact(const ManifoldPoint<Real>& deepest) const {
    const Real change = motion.rateOf(deepest, 0) * dt;
    return !followsSurface(change, Real(0), dt, size) &&
           deepest.gap < std::fmax(-change, change / 2);
  }

 private:
  static constexpr int mostRounds = 9;

  struct Search {
    Real time = 0;
    Real lastWithPoints = 0;
    int round = 0;
    bool hadPoints = false;
    bool pierces = false;
  };

  [[nodiscard]] LOCKSTEP_HD Real closed() const { return Real(closedGap) * size; }

  // One iteration of the search: sets the next time to evaluate, or returns false if it is done.
  template <class Points, class CurvingOf>
  LOCKSTEP_HD bool goesOn(Search& search, const Points& manifold, CurvingOf curvingOf) const {
    if (++search.round >= mostRounds) return false;
    const bool first = search.round == 1;
    if (manifold.count == 0) {
      // Boxes that approach corner to corner have no points until they are close.
      if (search.hadPoints) search.round = mostRounds;
      search.time = search.hadPoints ? search.lastWithPoints : dt;
      return search.hadPoints || (first && !simple);
    }
    search.hadPoints = true;
    search.lastWithPoints = search.time;

    bool mayHaveMet = false;
    for (int i = 0; i < manifold.count; ++i) {
      const auto& point = manifold.points[i];
      if (point.gap < -closed() / 4) search.pierces = true;
      if (!first) continue;
      const Real change = motion.rateOf(point, 0) * dt;
      if (std::fmin(point.gap, point.gap - change / 2) > closed()) continue;
      if (followsSurface(change, curvingOf(point, Real(0)), dt, size)) return false;
      if (change > 0 && point.gap < change / 2) mayHaveMet = true;
    }

    // Aiming for a slight overlap distinguishes a hit from a near miss, such as a ball that rolls
    // over a seam.
    const Real depth = search.pierces ? 0 : closed() / 2;
    Real next = mayHaveMet ? -dt / 2 : Real(INFINITY);
    for (int i = 0; i < manifold.count; ++i) {
      const Real rate = motion.rateOf(manifold.points[i], search.time);
      if (rate < 0) next = std::fmin(next, search.time - (manifold.points[i].gap + depth) / rate);
    }
    if (first ? next > dt : next == Real(INFINITY)) return false;
    next = std::fmin(std::fmax(next, -dt / 2), dt);

    const Real finest = 256 * std::numeric_limits<Real>::epsilon();
    const Real tolerance = simple || sizeof(Real) == sizeof(double) ? finest * size : closed();
    if (std::abs(next - search.time) * travel <= tolerance * dt) return false;
    search.time = next;
    return true;
  }
};

}  // namespace lockstep
