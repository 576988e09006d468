// Signorini's condition and Coulomb's law for one contact, as projections. Vectors are in the
// contact's frame: x is normal, y and z are tangential. With percussion (impulse) P and relative
// velocity ξ, the law
//
//   0 ≤ P_N ⟂ ξ_N ≥ 0      |P_T| ≤ μ P_N      ξ_T ≠ 0 ⇒ P_T = −μ P_N ξ_T / |ξ_T|
//
// holds exactly when P = prox(P − R ξ), for any positive step sizes R = diag(r_N, r_T, r_T).
#pragma once

#include <limits>

#include "sim/device/inverse_root.hpp"
#include "sim/device/vector.hpp"

namespace lockstep {

// Both tangents share one step size, or friction would depend on direction.
template <class Real>
struct StepSizes {
  Real normal;
  Real tangent;
};

template <class Real>
LOCKSTEP_HD Real tangentialLength(Vec3<Real> v) {
  return std::sqrt(v.y * v.y + v.z * v.z);
}

// Unlike fmax it propagates a NaN, so that a later check catches it.
template <class Real>
LOCKSTEP_HD Real clampToPositive(Real value) {
  return value < 0 ? 0 : value;
}

// Projects the tangential part on a disk. It uses an inverse root, because a square root and a
// division would make a GPU's serial sweep nearly three times slower.
template <class Real>
LOCKSTEP_HD Vec3<Real> projectOnDisk(Vec3<Real> p, Real limit) {
  constexpr Real aboveZero = std::numeric_limits<Real>::min();
  const Real squared = multiplyAdd(p.y, p.y, multiplyAdd(p.z, p.z, aboveZero));
  const Real inverse = inverseRoot(squared);
  const bool slides = squared > limit * limit;
  return {p.x, slides ? limit * p.y * inverse : p.y, slides ? limit * p.z * inverse : p.z};
}

template <class Real>
LOCKSTEP_HD Real clampNormal(Real value, Real /*friction*/) {
  return clampToPositive(value);
}

// Clamps the normal part at 0, then projects the tangential part on the disk that friction allows.
template <class Real>
LOCKSTEP_HD Vec3<Real> prox(Vec3<Real> p, Real friction) {
  const Real normal = clampToPositive(p.x);
  return projectOnDisk<Real>({normal, p.y, p.z}, friction * normal);
}

// `law` is a contact's friction, or a Law: see law.hpp.
template <class Real, class AnyLaw>
LOCKSTEP_HD Vec3<Real> jacobiUpdate(Vec3<Real> p, Vec3<Real> xi, StepSizes<Real> r,
                                    const AnyLaw& law) {
  return prox(Vec3<Real>{p.x - r.normal * xi.x, p.y - r.tangent * xi.y, p.z - r.tangent * xi.z},
              law);
}

// As jacobiUpdate, but the tangential update already uses the new normal percussion. `normalColumn`
// is the change of this contact's ξ for a unit change of its P_N.
template <class Real, class AnyLaw>
LOCKSTEP_HD Vec3<Real> gaussSeidelUpdate(Vec3<Real> p, Vec3<Real> xi, Vec3<Real> normalColumn,
                                         StepSizes<Real> r, const AnyLaw& law) {
  const Real normal = clampNormal(multiplyAdd(-r.normal, xi.x, p.x), law);
  // Grouped to shorten the dependency chain: only the last multiply-add waits for the new normal.
  const Vec3<Real> stepped =
      addScaled(addScaled(p, -r.tangent, xi), normal - p.x, -r.tangent * normalColumn);
  return prox(Vec3<Real>{normal, stepped.y, stepped.z}, law);
}

// Π(z), the nearest point in the friction cone |z_T| ≤ μ z_N. The square of a tangential distance
// counts `weight` times.
template <class Real>
LOCKSTEP_HD Vec3<Real> projectOnCone(Vec3<Real> z, Real friction, Real weight = 1) {
  const Real tangential = tangentialLength(z);
  const Real slope = weight * friction;
  if (slope * tangential <= -z.x) return {};
  if (tangential <= friction * z.x) return z;
  const Real normal = (z.x + slope * tangential) / (1 + slope * friction);
  const Real scale = friction * normal / tangential;
  return {normal, scale * z.y, scale * z.z};
}

// The natural map P − Π(P − û), with De Saxcé's modified velocity û = ξ + (μ |ξ_T|, 0, 0). It is
// zero exactly when the law holds, and unlike the change between two iterates it does not depend on
// a solver's step sizes.
template <class Real>
LOCKSTEP_HD Vec3<Real> naturalMap(Vec3<Real> p, Vec3<Real> xi, Real friction) {
  xi.x += friction * tangentialLength(xi);
  const Vec3<Real> trial = p - xi;
  const Vec3<Real> nearest = projectOnCone(trial, friction);
  // Inside the cone the difference is û itself, which a large P would round away.
  return nearest == trial ? xi : p - nearest;
}

}  // namespace lockstep
