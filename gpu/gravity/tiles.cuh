// The kernel behind `tiled` and `unrolled`, which differ in one number.
#pragma once

#include "gpu/gravity/rung.cuh"

namespace lockstep::gpu {

template <class Real, int unrolling>
struct SharedTiles {
  static constexpr int threads = 128;

  ForceProblem<Real> problem;
  int blocks;

  SharedTiles(const ForceSetup<Real>& setup, DeviceArena&)
      : problem(setup.problem), blocks(divideRoundingUp(problem.count, threads)) {}

  __device__ void run(int block) const {
    __shared__ Vec4<Real> tile[threads];

    // A thread past the last body still has to load its source and reach the barriers.
    const int body = block * threads + threadIdx.x;
    const Vec3<Real> target = problem.load(body).xyz();
    Vec3<Real> total{};
    for (int first = 0; first < problem.count; first += threads) {
      tile[threadIdx.x] = problem.load(first + threadIdx.x);
      __syncthreads();  // the tile is full

      Vec3<Real> sum{};
#pragma unroll unrolling
      for (int j = 0; j < threads; ++j) addPull(sum, target, tile[j], problem.softening2);
      total += sum;
      __syncthreads();  // and nobody is still reading it
    }
    problem.store(body, total);
  }
};

}  // namespace lockstep::gpu
