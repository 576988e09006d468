// What every force kernel is given.
#pragma once

#include "sim/core/variant.hpp"
#include "sim/gravity/pair_law.hpp"

namespace lockstep {

template <class Real>
struct ForceProblem {
  const Vec4<Real>* bodies;  // position, and mass in w
  Vec4<Real>* acceleration;
  int count;
  Real gravitationalConstant;
  Real softening2;  // of all bodies, unless they differ
  SofteningLaw law = SofteningLaw::plummer;

  int masslessCount = 0;
  Real commonMass = 0;  // if all bodies have the same
  // Each is null unless it is needed.
  const Real* softenings2 = nullptr;     // where they differ; a pair takes the larger
  const int* massive = nullptr;          // the bodies that have mass, where some have none
  const std::uint8_t* family = nullptr;  // from 0 to 7: a tree keeps families in cells apart

  [[nodiscard]] LOCKSTEP_HD int sourceCount() const { return count - masslessCount; }
  [[nodiscard]] LOCKSTEP_HD int bodyOfSource(int source) const {
    return massive != nullptr ? massive[source] : source;
  }
  [[nodiscard]] LOCKSTEP_HD Real softening2Of(int body) const {
    return softenings2 != nullptr ? softenings2[body] : softening2;
  }

  // Past the end stand massless bodies, so a kernel can work in whole tiles for any count.
  [[nodiscard]] LOCKSTEP_HD Vec4<Real> load(int body) const {
    return body < count ? bodies[body] : Vec4<Real>{};
  }

  [[nodiscard]] LOCKSTEP_HD Vec4<Real> accelerationFrom(Vec3<Real> sumOfPulls) const {
    return extend(gravitationalConstant * sumOfPulls);
  }

  LOCKSTEP_HD void store(int body, Vec3<Real> sumOfPulls) const {
    if (body < count) acceleration[body] = accelerationFrom(sumOfPulls);
  }
};

// Both back ends have it.
inline constexpr Variant treeVariant{
    treeKernel, "Far bodies act through their cells' multipoles: N log N, to a chosen accuracy."};

// Kernels add this many sources into a fresh sum before they add that to the total. Short sums
// keep the rounding error of single precision from growing with N.
inline constexpr int sourcesPerSum = 256;

// The usual count, in which the inverse square root is two operations. Computing a pair once, for
// both of its bodies, takes one more product and three more multiply-adds: 27 for two interactions.
// Equal masses spare two products.
inline constexpr double flopsPerInteraction = 20;
inline constexpr double flopsPerSharedInteraction = 13.5;
inline constexpr double flopsPerEqualMassInteraction = 12.5;

}  // namespace lockstep
