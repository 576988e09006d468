// y = A x + c, with a warp for each triple of rows. The three rows share each load of x, and the
// lanes make coalesced 16-byte loads, so the product is bound by the bandwidth of reading A.
#pragma once

#include "gpu/runtime/device_executor.cuh"
#include "sim/core/dense_matrix.hpp"

namespace lockstep::gpu {

struct WarpProduct {
  template <class Real>
  __device__ static void apply(Team& team, const AffineMap<Real>& map) {
    const DenseMatrix<Real>& matrix = map.matrix;
    const auto* x = reinterpret_cast<const Real*>(map.x);
    const int columns = 3 * matrix.triples;
    const auto four = [](const Real* values, int quad) {
      return reinterpret_cast<const Vec4<Real>*>(values)[quad];
    };

    team.forEachByWarp(matrix.triples, [&](int triple, int lane) {
      Vec3<Real> sum{};
#pragma unroll 2
      for (int quad = lane; quad < columns / 4; quad += lanesPerWarp) {
        const Vec4<Real> p = four(x, quad);
        const auto times = [&](int axis) {
          const Vec4<Real> g = four(matrix.row(3 * triple + axis), quad);
          return multiplyAdd(g.w, p.w, dot(g.xyz(), p.xyz()));
        };
        sum += {times(0), times(1), times(2)};
      }
      const int leftOver = columns / 4 * 4 + lane;
      if (leftOver < columns) sum = addScaled(sum, x[leftOver], matrix.at(triple, leftOver));

      sum = sumOverWarp(sum);
      if (lane == 0) map.y[triple] = map.c[triple] + sum;
    });
  }
};

// The number of threads that gives each triple a warp.
inline std::int64_t warpPerTriple(int triples) { return std::int64_t{lanesPerWarp} * triples; }

}  // namespace lockstep::gpu
