// The kernel behind `tiled` and `unrolled`, which differ only in the unroll factor.
#pragma once

#include "gpu/gravity/direct_kernel.cuh"

namespace lockstep::gpu {

// The acceleration of each thread's target due to all sources, without G. A tile is as large as the
// block, and a thread past the last body still has to load its source and reach the barriers.
template <SofteningLaw law, int unrolling, class Real, class LoadSource>
__device__ Vec3<Real> sumByTiles(const ForceProblem<Real>& problem, Vec3<Real> target,
                                 LoadSource loadSource) {
  Vec4<Real>* const tile = sharedArray<Vec4<Real>>();
  const int size = blockDim.x;
  Vec3<Real> total{};
  for (int first = 0; first < problem.count; first += size) {
    tile[threadIdx.x] = loadSource(first + threadIdx.x);
    __syncthreads();  // the tile is full

    Vec3<Real> sum{};
#pragma unroll unrolling
    for (int j = 0; j < size; ++j) addAcceleration<law>(sum, target, tile[j], problem.softening2);
    total += sum;
    __syncthreads();  // no thread is still reading the tile
  }
  return total;
}

template <class Real, SofteningLaw law, int unrolling>
struct SharedTiles {
  static constexpr BlockSizes sizes = threadPerTarget;
  static constexpr int sharedPerThread = sizeof(Vec4<Real>);

  ForceProblem<Real> problem;
  int blocks;

  SharedTiles(const ForceSetup<Real>& setup, DeviceArena&)
      : problem(setup.problem), blocks(divideRoundingUp(problem.count, setup.blockSize)) {}

  Work work(const ForceSetup<Real>&) const { return Work::ofReaders(blocks, problem.count); }

  __device__ void run(int block) const {
    const int body = block * blockDim.x + threadIdx.x;
    const auto load = [&](int source) { return problem.load(source); };
    problem.store(body, sumByTiles<law, unrolling>(problem, load(body).xyz(), load));
  }
};

}  // namespace lockstep::gpu
