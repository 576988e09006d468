// ξ = G P + c, with a warp for each contact. Its three rows share each load of P, and the lanes
// read 16 bytes each, side by side, so the product runs at the speed that G can be read.
#pragma once

#include "gpu/runtime/device_executor.cuh"
#include "sim/contact/dense.hpp"

namespace lockstep::gpu {

template <class Real>
__device__ Vec3<Real> sumOverWarp(Vec3<Real> v) {
  const auto add = [](Real a, Real b) { return a + b; };
  return {reduceWarp(v.x, add), reduceWarp(v.y, add), reduceWarp(v.z, add)};
}

struct WarpProduct {
  template <class Real>
  __device__ static void updateSlips(Team& team, const ContactSystem<Real>& system) {
    const DenseMatrix<Real> matrix(system);
    const auto* percussions = reinterpret_cast<const Real*>(system.percussion);
    const int columns = 3 * system.count();
    const auto four = [](const Real* values, int quad) {
      return reinterpret_cast<const Vec4<Real>*>(values)[quad];
    };

    team.forEachByWarp(system.count(), [&](int contact, int lane) {
      Vec3<Real> sum{};
#pragma unroll 2
      for (int quad = lane; quad < columns / 4; quad += lanesPerWarp) {
        const Vec4<Real> p = four(percussions, quad);
        const auto times = [&](int axis) {
          const Vec4<Real> g = four(matrix.row(3 * contact + axis), quad);
          return multiplyAdd(g.w, p.w, dot(g.xyz(), p.xyz()));
        };
        sum += {times(0), times(1), times(2)};
      }
      const int leftOver = columns / 4 * 4 + lane;
      if (leftOver < columns)
        sum = addScaled(sum, percussions[leftOver], matrix.at(contact, leftOver));

      sum = sumOverWarp(sum);
      if (lane == 0) system.slip[contact] = system.constant[contact] + sum;
    });
  }
};

template <class Real>
std::int64_t warpPerContact(const ContactSystem<Real>& system) {
  return std::int64_t{lanesPerWarp} * system.capacity;
}

}  // namespace lockstep::gpu
