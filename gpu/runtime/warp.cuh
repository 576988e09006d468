#pragma once

#include "sim/device/vector.hpp"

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

template <class Real>
__device__ Vec3<Real> sumOverWarp(Vec3<Real> v) {
  return {sumOverWarp(v.x), sumOverWarp(v.y), sumOverWarp(v.z)};
}

// Sums each of `count` values over the warp, and returns sum number lane % count. In each round a
// lane keeps half of its values and hands over the others, so all take few more shuffles than one.
template <int count, class T>
__device__ T scatterSumsOverWarp(T (&values)[count], int lane) {
#pragma unroll
  for (int half = count / 2; half > 0; half /= 2) {
    const bool upper = (lane & half) != 0;
#pragma unroll
    for (int k = 0; k < half; ++k) {
      const T given = upper ? values[k] : values[k + half];
      values[k] = (upper ? values[k + half] : values[k]) + __shfl_xor_sync(allLanes, given, half);
    }
  }
#pragma unroll
  for (int distance = count; distance < lanesPerWarp; distance *= 2)
    values[0] += __shfl_xor_sync(allLanes, values[0], distance);
  return values[0];
}

// The sum over this lane and those before it.
__device__ inline int inclusiveSumOverWarp(int value, int lane) {
#pragma unroll
  for (int distance = 1; distance < lanesPerWarp; distance *= 2) {
    const int earlier = __shfl_up_sync(allLanes, value, distance);
    if (lane >= distance) value += earlier;
  }
  return value;
}

}  // namespace lockstep::gpu
