// The general law of a block of three rows. A contact needs only its friction, and so the solvers
// take either that number or a Law. Joints and rolling friction bound their percussions otherwise:
//
//   lower ≤ P_x ≤ upper        |(P_y, P_z)| ≤ radius + μ P_x
//
// Inside its bounds a row's ξ is zero, and on a bound ξ points inward. So infinite bounds make an
// equality constraint, and equal ones a given load.
#pragma once

#include "sim/constraints/prox.hpp"

namespace lockstep {

inline constexpr int noBearer = -1;

// By default, a contact's.
template <class Real>
struct Bounds {
  Real lower = 0;
  Real upper = INFINITY;
  Real radius = 0;
  // The contact whose normal percussion the bounds are multiples of, as for rolling friction.
  int bearer = noBearer;

  static LOCKSTEP_HD Bounds none() { return {-INFINITY, INFINITY, INFINITY}; }

  [[nodiscard]] LOCKSTEP_HD bool isContact() const {
    return lower == 0 && upper == Real(INFINITY) && radius == 0;
  }
  [[nodiscard]] LOCKSTEP_HD Bounds scaled(Real factor) const {
    return {factor * lower, factor * upper, factor * radius, bearer};
  }
  [[nodiscard]] LOCKSTEP_HD Bounds under(const Vec3<Real>* percussions) const {
    return bearer == noBearer ? *this : scaled(clampToPositive(percussions[bearer].x));
  }

  template <class To>
  [[nodiscard]] LOCKSTEP_HD Bounds<To> as() const {
    return {static_cast<To>(lower), static_cast<To>(upper), static_cast<To>(radius), bearer};
  }
};

// Its bounds have their bearer's load in them. Only a contact has friction.
template <class Real>
struct Law {
  Real friction;
  Bounds<Real> bounds;
};

template <class Real>
LOCKSTEP_HD Real clampNormal(Real value, const Law<Real>& law) {
  return value < law.bounds.lower ? law.bounds.lower
                                  : (value > law.bounds.upper ? law.bounds.upper : value);
}

template <class Real>
LOCKSTEP_HD Vec3<Real> prox(Vec3<Real> p, const Law<Real>& law) {
  const Real normal = clampNormal(p.x, law);
  return projectOnDisk<Real>({normal, p.y, p.z},
                             multiplyAdd(law.friction, normal, law.bounds.radius));
}

template <class Real>
LOCKSTEP_HD Vec3<Real> naturalMap(Vec3<Real> p, Vec3<Real> xi, const Law<Real>& law) {
  if (law.bounds.isContact()) return naturalMap(p, xi, law.friction);
  const Vec3<Real> trial = p - xi;
  const Vec3<Real> nearest = prox(trial, law);
  // Within the bounds the difference is ξ itself, which a large P would round away.
  const bool inDisk = nearest.y == trial.y && nearest.z == trial.z;
  return {nearest.x == trial.x ? xi.x : p.x - nearest.x, inDisk ? xi.y : p.y - nearest.y,
          inDisk ? xi.z : p.z - nearest.z};
}

// The law for percussions that have been multiplied by a factor.
template <class Real>
LOCKSTEP_HD Law<Real> scaledLaw(const Law<Real>& law, Real factor) {
  return {law.friction, law.bounds.scaled(factor)};
}
template <class Real>
LOCKSTEP_HD Real scaledLaw(Real friction, Real /*factor*/) {
  return friction;
}

}  // namespace lockstep
