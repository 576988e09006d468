#pragma once

namespace lockstep::gpu {

inline constexpr int lanesPerWarp = 32;
inline constexpr unsigned allLanes = 0xffffffffU;

// A butterfly reduction by shuffles. Every lane gets the result, combined in a fixed order.
template <class T, class Combine>
__device__ T reduceWarp(T value, Combine combine) {
#pragma unroll
  for (int distance = lanesPerWarp / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(allLanes, value, distance));
  }
  return value;
}

template <class T>
__device__ T sumOverWarp(T value) {
  return reduceWarp(value, [](T a, T b) { return a + b; });
}

}  // namespace lockstep::gpu
