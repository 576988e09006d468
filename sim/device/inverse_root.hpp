#pragma once

#include <limits>

#include "sim/device/portable.hpp"

namespace lockstep {

// 1 / √value, for a positive, normal value. A GPU approximates it in one instruction: to single
// precision, or in double to about 20 bits, which one third-order iteration refines. CUDA's own
// rsqrt would add instructions to handle denormals.
template <class Real>
LOCKSTEP_HD Real inverseRoot(Real value) {
#ifdef __CUDA_ARCH__
  Real estimate;
  if constexpr (sizeof(Real) == sizeof(float)) {
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(value));
    return estimate;
  } else {
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
    const Real error = fma(-value, estimate * estimate, 1.0);
    return fma(fma(error, 0.375, 0.5), estimate * error, estimate);
  }
#else
  return 1 / std::sqrt(value);
#endif
}

// 1 / value, where the last bit does not matter.
LOCKSTEP_HD float reciprocal(float value) {
#ifdef __CUDA_ARCH__
  float estimate;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(value));
  return estimate;
#else
  return 1 / value;
#endif
}

LOCKSTEP_HD double reciprocal(double value) { return 1 / value; }

template <class Real>
LOCKSTEP_HD Real inverseOrZero(Real value) {
  return value >= std::numeric_limits<Real>::min() ? 1 / value : 0;
}

}  // namespace lockstep
