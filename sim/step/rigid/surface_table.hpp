// The surface between two materials: the smaller of their own values, unless the
// scene lists the pair. Only listed pairs are stored, so memory is not quadratic in the materials.
#pragma once

#include "sim/core/rigid.hpp"

namespace lockstep {

template <class Real>
struct SurfaceTable {
  const Surface<Real>* ofMaterial;
  int materials;
  const std::int64_t* pairKeys;  // ascending
  const Surface<Real>* ofPair;
  int pairs;

  static LOCKSTEP_HD std::int64_t keyOf(int a, int b) {
    return a < b ? std::int64_t{a} << 32 | b : std::int64_t{b} << 32 | a;
  }

  [[nodiscard]] LOCKSTEP_HD Surface<Real> between(int a, int b) const {
    const int pair = lowerBound(pairKeys, 0, pairs, keyOf(a, b));
    if (pair < pairs && pairKeys[pair] == keyOf(a, b)) return ofPair[pair];
    return ofMaterial[a].against(ofMaterial[b]);
  }
};

}  // namespace lockstep
