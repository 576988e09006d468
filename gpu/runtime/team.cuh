// All threads of a cooperative launch, acting as one loop with barriers.
#pragma once

#include <cooperative_groups.h>

#include "gpu/runtime/warp.cuh"
#include "sim/core/portable.hpp"

namespace lockstep::gpu {

class Team {
 public:
  static constexpr int threadsPerBlock = 256;

  // `partials` has room for 2 × `capacity` values: one for each 32 terms of the longest reduce.
  __device__ Team(double* partials, int capacity)
      : partials_(partials), spare_(partials + capacity) {}

  __device__ void sync() const {
    if (gridDim.x == 1) {
      __syncthreads();
    } else {
      cooperative_groups::this_grid().sync();
    }
  }

  template <class Index, class Task>
  __device__ void forEach(Index count, Task task) const {
    for (Index i = rank(); i < count; i += size()) task(i);
    sync();
  }

  // Calls task(i, lane) with a whole warp for each i.
  template <class Task>
  __device__ void forEachByWarp(int count, Task task) const {
    const int lane = rank() % lanesPerWarp;
    for (int i = rank() / lanesPerWarp; i < count; i += size() / lanesPerWarp) task(i, lane);
    sync();
  }

  template <class Task>
  __device__ void once(Task task) const {
    forEach(1, [&](int) { task(); });
  }

  // Every thread gets the result. The order depends on `count` alone, not on the size of the grid.
  template <class Term, class Combine>
  __device__ double reduce(int count, Term term, Combine combine) {
    // Taking turns between two arrays spares a barrier: a slow warp may still be reading the other.
    double* const partials = spare_;
    spare_ = partials_;
    partials_ = partials;

    const int chunks = divideRoundingUp(count, lanesPerWarp);
    forEachByWarp(chunks, [&](int chunk, int lane) {
      const int i = chunk * lanesPerWarp + lane;
      const double value = reduceWarp(i < count ? static_cast<double>(term(i)) : 0.0, combine);
      if (lane == 0) partials[chunk] = value;
    });

    __shared__ double ofWarp[threadsPerBlock / lanesPerWarp];
    double value = 0;
    for (int i = threadIdx.x; i < chunks; i += threadsPerBlock) value = combine(value, partials[i]);
    value = reduceWarp(value, combine);
    if (threadIdx.x % lanesPerWarp == 0) ofWarp[threadIdx.x / lanesPerWarp] = value;
    __syncthreads();
    value = 0;
    for (const double each : ofWarp) value = combine(value, each);
    return value;
  }

 private:
  __device__ static int rank() { return blockIdx.x * threadsPerBlock + threadIdx.x; }
  __device__ static int size() { return gridDim.x * threadsPerBlock; }

  double* partials_;
  double* spare_;
};

}  // namespace lockstep::gpu
