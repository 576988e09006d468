// Newton's law, softened by a length ε in one of two ways. With d = x_j − x_i,
//
//   plummer   a_i = G Σ_j m_j d / (|d|² + ε²)^(3/2)
//   spline    a_i = G Σ_j m_j d / |d|³ beyond h = 2.8 ε, and a polynomial in |d| / h within it
//
// ε² is never zero (see softeningSquared), so a body's force on itself is exactly 0 and no kernel
// has to test for j = i.
#pragma once

#include <algorithm>
#include <limits>

#include "sim/device/inverse_root.hpp"
#include "sim/device/softening_law.hpp"
#include "sim/device/vector.hpp"

namespace lockstep {

// ε², raised just enough that m / ε³ stays finite.
template <class Real>
Real softeningSquared(double softening, double largestMass) {
  const double smallest =
      std::cbrt(16 * std::max(largestMass, 1.0) / std::numeric_limits<Real>::max());
  return static_cast<Real>(std::max(softening * softening, smallest * smallest));
}

// r2^(-3/2)
LOCKSTEP_HD float inverseCube(float r2) {
  const float inverse = inverseRoot(r2);
  return inverse * inverse * inverse;
}

LOCKSTEP_HD double inverseCube(double r2) {
#ifdef __CUDA_ARCH__
  // The estimate y has 22 good bits. With e = 1 − r2 y², the answer is y³ (1 − e)^(-3/2), and
  // three terms of that series reach full precision.
  double y;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(r2));
  const double y2 = y * y;
  const double y3 = y2 * y;
  const double e = fma(-r2, y2, 1.0);
  return fma(y3 * e, fma(1.875, e, 1.5), y3);
#else
  const double inverse = inverseRoot(r2);
  return inverse * inverse * inverse;
#endif
}

template <class Real>
LOCKSTEP_HD Real softenedDistance2(Vec3<Real> d, Real softening2) {
  return multiplyAdd(d.z, d.z, multiplyAdd(d.y, d.y, multiplyAdd(d.x, d.x, softening2)));
}

template <class Real>
LOCKSTEP_HD Real splineSupport2(Real softening2) {
  return static_cast<Real>(splineSupport * splineSupport) * softening2;
}

// The force and potential at r < h under Monaghan and Lattanzio's cubic spline kernel, where h is
// the kernel's support radius ("reach") and u = r / h.
template <class Real>
struct InsideSpline {
  Real inverseReach;
  Real u;

  LOCKSTEP_HD InsideSpline(Real r2, Real reach2) : inverseReach(inverseRoot(reach2)) {
    const Real u2 = r2 * inverseReach * inverseReach + std::numeric_limits<Real>::min();
    u = u2 * inverseRoot(u2);
  }

  [[nodiscard]] LOCKSTEP_HD Real strength() const {
    const Real shape = u < Real(0.5)
                           ? Real(32.0 / 3) + u * u * (32 * u - Real(38.4))
                           : Real(64.0 / 3) + u * (u * (Real(38.4) - Real(32.0 / 3) * u) - 48) -
                                 Real(1.0 / 15) * inverseCube(u * u);
    return shape * inverseReach * inverseReach * inverseReach;
  }

  [[nodiscard]] LOCKSTEP_HD Real potential() const {
    const Real shape =
        u < Real(0.5)
            ? Real(2.8) - u * u * (Real(16.0 / 3) + u * u * (Real(6.4) * u - Real(9.6)))
            : Real(3.2) - Real(1.0 / 15) * inverseRoot(u * u) -
                  u * u * (Real(32.0 / 3) + u * (u * (Real(9.6) - Real(32.0 / 15) * u) - 16));
    return shape * inverseReach;
  }
};

// Positive floats sort in the same order as their bit patterns, and a GPU since Hopper finds the
// minimum of three integers in one instruction.
LOCKSTEP_HD float lesserOfPositive(float a, float b) {
#ifdef __CUDA_ARCH__
  return __int_as_float(min(__float_as_int(a), __float_as_int(b)));
#else
  return std::fmin(a, b);
#endif
}

LOCKSTEP_HD double lesserOfPositive(double a, double b) { return std::fmin(a, b); }

// The softened 1 / r³ of the force law, for a few pairs at once. Nearly all pairs are beyond the
// spline's support, so they share one rarely taken branch.
template <SofteningLaw law, int count, class Real>
LOCKSTEP_HD void pairStrengths(const Vec3<Real> (&d)[count], Real softening2,
                               Real (&strengths)[count]) {
  Real r2[count];
  for (int k = 0; k < count; ++k) {
    r2[k] = law == SofteningLaw::plummer ? softenedDistance2(d[k], softening2) : dot(d[k], d[k]);
    strengths[k] = inverseCube(r2[k]);
  }
  if constexpr (law == SofteningLaw::spline) {
    const Real reach2 = splineSupport2(softening2);
    Real nearest2 = r2[0];
    for (int k = 1; k < count; ++k) nearest2 = lesserOfPositive(nearest2, r2[k]);
    if (nearest2 < reach2) [[unlikely]] {
      for (int k = 0; k < count; ++k) {
        if (r2[k] < reach2) strengths[k] = InsideSpline(r2[k], reach2).strength();
      }
    }
  }
}

// The softened 1 / r of the potential.
template <SofteningLaw law, class Real>
LOCKSTEP_HD Real pairPotential(Vec3<Real> d, Real softening2) {
  if constexpr (law == SofteningLaw::plummer) {
    return inverseRoot(softenedDistance2(d, softening2));
  } else {
    const Real r2 = dot(d, d);
    const Real reach2 = splineSupport2(softening2);
    return r2 < reach2 ? InsideSpline(r2, reach2).potential() : inverseRoot(r2);
  }
}

// Adds the acceleration of `target` due to `source` to `sum`, without the factor G.
template <SofteningLaw law, class Real>
LOCKSTEP_HD void addAcceleration(Vec3<Real>& sum, Vec3<Real> target, Vec4<Real> source,
                                 Real softening2) {
  const Vec3<Real> d[1]{source.xyz() - target};
  Real strength[1];
  pairStrengths<law>(d, softening2, strength);
  sum = addScaled(sum, source.w * strength[0], d[0]);
}

// Calls work(law) with the law as a compile-time constant, so that inner loops do not branch on it.
template <class Work>
decltype(auto) withLaw(SofteningLaw law, Work work) {
  using enum SofteningLaw;
  if (law == plummer) return work(std::integral_constant<SofteningLaw, plummer>());
  return work(std::integral_constant<SofteningLaw, spline>());
}

}  // namespace lockstep
