// Deterministic sums that thousands of warps can add to at once: a binned fixed-point accumulator.
//
// The result of floating-point atomics depends on their order, and that of integer atomics does
// not. A float is a 24-bit integer times a power of two, so its 256 exponents are divided into 16
// bins, and each bin is a 64-bit integer that adds its floats exactly. That leaves room for 2^23
// additions, and needs no scale factor that would have to suit both a tight binary and a distant
// body.
#pragma once

#include <cstddef>

#include "gpu/runtime/device_executor.cuh"
#include "sim/core/arena.hpp"

namespace lockstep::gpu {

// One three-component sum for each body. take() resets it to zero.
struct ExactSums {
  static constexpr int bins = 16;
  static constexpr int exponentsPerBin = 16;

  unsigned long long* words;  // [bin][axis][body], so that a warp's atomics coalesce
  int stride;

  // `bodies` should be a multiple of a warp.
  ExactSums(int bodies, Arena<DeviceExecutor>& arena, cudaStream_t stream) : stride(bodies) {
    const std::size_t count = std::size_t{3} * bins * stride;
    arena.allocate(count, words);
    check(cudaMemsetAsync(words, 0, count * sizeof *words, stream));
  }

  template <class Real>
  __device__ void add(int body, Vec3<Real> value) const {
    add(body, 0, value.x);
    add(body, 1, value.y);
    add(body, 2, value.z);
  }

  __device__ Vec3d take(int body) const { return {take(body, 0), take(body, 1), take(body, 2)}; }

 private:
  __device__ unsigned long long& word(int bin, int axis, int body) const {
    return words[static_cast<std::size_t>(3 * bin + axis) * stride + body];
  }

  __device__ void add(int body, int axis, float value) const {
    const unsigned bits = __float_as_uint(value);
    const unsigned exponent = (bits >> 23) & 0xffU;
    if (exponent == 0) return;
    const int mantissa = static_cast<int>((bits & 0x7fffffU) | 0x800000U);
    const long long term = static_cast<long long>(value < 0 ? -mantissa : mantissa) *
                           (1 << (exponent % exponentsPerBin));
    atomicAdd(&word(exponent / exponentsPerBin, axis, body), static_cast<unsigned long long>(term));
  }

  // Three floats hold all 53 bits of a double.
  __device__ void add(int body, int axis, double value) const {
#pragma unroll
    for (int part = 0; part < 3; ++part) {
      const auto leading = static_cast<float>(value);
      add(body, axis, leading);
      value -= leading;
    }
  }

  __device__ double take(int body, int axis) const {
    long long held[bins];
#pragma unroll
    for (int bin = 0; bin < bins; ++bin) held[bin] = static_cast<long long>(word(bin, axis, body));

    double sum = 0;
    double unit = 0x1p-150;  // the last mantissa bit of a float whose exponent field is 0
#pragma unroll
    for (int bin = 0; bin < bins; ++bin) {
      if (held[bin] != 0) word(bin, axis, body) = 0;
      sum = fma(static_cast<double>(held[bin]), unit, sum);
      unit *= 1 << exponentsPerBin;
    }
    // Infinities and NaNs land in the top bin. They are returned as NaN, for the step's fault
    // check.
    return held[bins - 1] == 0 ? sum : nan("");
  }
};

}  // namespace lockstep::gpu
