// What every force kernel is given.
#pragma once

#include "sim/device/pair_law.hpp"

namespace lockstep {

template <class Real>
struct ForceProblem {
  const Vec4<Real>* bodies;  // position, and mass in w
  Vec4<Real>* acceleration;
  int count;
  Real gravitationalConstant;
  Real softening2;  // ε² of all bodies, unless softenings2 is set
  SofteningLaw law = SofteningLaw::plummer;

  int masslessCount = 0;
  Real commonMass = 0;  // nonzero if all bodies have the same mass
  // Each is null unless it is needed.
  const Real* softenings2 = nullptr;     // ε² per body; a pair uses the larger
  const int* massive = nullptr;          // indices of bodies with mass, if some have none
  const std::uint8_t* family = nullptr;  // 0 to 7; the tree gives each family its own cells
  std::uint8_t* idle = nullptr;          // under block steps, 1 for a body that needs no force now

  [[nodiscard]] LOCKSTEP_HD int sourceCount() const { return count - masslessCount; }
  [[nodiscard]] LOCKSTEP_HD int bodyOfSource(int source) const {
    return massive != nullptr ? massive[source] : source;
  }
  [[nodiscard]] LOCKSTEP_HD Real softening2Of(int body) const {
    return softenings2 != nullptr ? softenings2[body] : softening2;
  }

  // Past the end it returns a massless body, so a kernel can work in whole tiles for any count.
  [[nodiscard]] LOCKSTEP_HD Vec4<Real> load(int body) const {
    return body < count ? bodies[body] : Vec4<Real>{};
  }

  [[nodiscard]] LOCKSTEP_HD Vec4<Real> accelerationFrom(Vec3<Real> sumWithoutG) const {
    return extend(gravitationalConstant * sumWithoutG);
  }

  LOCKSTEP_HD void store(int body, Vec3<Real> sumWithoutG) const {
    if (body < count) acceleration[body] = accelerationFrom(sumWithoutG);
  }
};

// Blocked summation: kernels add this many sources into a partial sum, and then add that to the
// total. It limits the growth of single precision's rounding error with N.
inline constexpr int sourcesPerSum = 256;

// The conventional flop count, in which the inverse square root is two operations. Computing a pair
// once for both of its bodies (Newton's third law) takes one more product and three more
// multiply-adds: 27 flops for two interactions. Equal masses save two products.
inline constexpr double flopsPerInteraction = 20;
inline constexpr double flopsPerSharedInteraction = 13.5;
inline constexpr double flopsPerEqualMassInteraction = 12.5;

}  // namespace lockstep
