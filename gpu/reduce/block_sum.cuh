// What `shuffle` and `grid` share: a block's sum of its part of the array.
#pragma once

#include "gpu/reduce/sum_job.cuh"
#include "gpu/runtime/warp.cuh"

namespace lockstep::gpu {

inline constexpr int sumThreads = 512;
inline constexpr int loadsInFlight = 4;

// The values of one 16-byte load.
template <class T>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(T);
  T values[size];
};

// Just enough blocks to fill the GPU: more would only leave more partial sums to add.
template <class T>
unsigned sumBlocks(const SumJob<T>& job) {
  return std::min<unsigned>(blocksFor(job.count, sumThreads * loadsInFlight * Pack<T>::size),
                            4 * job.multiprocessors);
}

// Thread 0 gets the sum of all the block's threads, after one barrier.
template <class T>
__device__ T sumOverBlock(T value) {
  constexpr int warps = sumThreads / lanesPerWarp;
  __shared__ T ofWarp[warps];
  value = sumOverWarp(value);
  if (threadIdx.x % lanesPerWarp == 0) ofWarp[threadIdx.x / lanesPerWarp] = value;
  __syncthreads();
  return sumOverWarp(threadIdx.x < warps ? ofWarp[threadIdx.x] : 0);
}

template <class T>
__device__ T sumOfBlocksPart(const T* values, std::int64_t count) {
  const auto* packs = reinterpret_cast<const int4*>(values);
  const std::int64_t packCount = count / Pack<T>::size;
  constexpr int tile = sumThreads * loadsInFlight;

  T sum = 0;
  for (std::int64_t first = std::int64_t{blockIdx.x} * tile + threadIdx.x; first < packCount;
       first += gridDim.x * tile) {
    // All loads are issued before any is used. __ldcs marks them as streaming, to be evicted first.
    int4 loaded[loadsInFlight]{};
#pragma unroll
    for (int k = 0; k < loadsInFlight; ++k) {
      if (first + k * sumThreads < packCount) loaded[k] = __ldcs(packs + first + k * sumThreads);
    }
#pragma unroll
    for (const int4& bits : loaded) {
      Pack<T> pack;
      memcpy(&pack, &bits, sizeof pack);
      for (const T value : pack.values) sum += value;
    }
  }
  const std::int64_t leftOver = packCount * Pack<T>::size + threadIdx.x;
  if (blockIdx.x == 0 && leftOver < count) sum += values[leftOver];
  return sumOverBlock(sum);
}

}  // namespace lockstep::gpu
