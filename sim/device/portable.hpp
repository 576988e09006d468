// The physics is written once. g++ compiles it for the OpenMP back end and nvcc for the CUDA one.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
// A small function for both host and device.
#define LOCKSTEP_HD __host__ __device__ __forceinline__
// A large function template. It is not inlined, so that a kernel holds a single copy.
#define LOCKSTEP_HD_LARGE __host__ __device__ __noinline__
// Code that an executor runs: on the device under nvcc, and on the host otherwise.
#define LOCKSTEP_TASK __device__
#else
#define LOCKSTEP_HD inline
#define LOCKSTEP_HD_LARGE
#define LOCKSTEP_TASK
#endif

namespace lockstep {

// a * b + c. CUDA is built without automatic contraction, so that a function gives the same bits
// in every kernel that inlines it; this is the one way to ask for a fused multiply-add.
template <class Real>
LOCKSTEP_HD Real multiplyAdd(Real a, Real b, Real c) {
#ifdef __CUDA_ARCH__
  return fma(a, b, c);
#else
  return a * b + c;
#endif
}

LOCKSTEP_HD int countBits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

LOCKSTEP_HD int countLeadingZeros(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __clzll(static_cast<long long>(bits));
#else
  return std::countl_zero(bits);
#endif
}

// These take values, unlike std::min and std::max: device code cannot bind a reference to a host
// constant.
template <class T>
LOCKSTEP_HD T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
LOCKSTEP_HD T greater(T a, T b) {
  return a < b ? b : a;
}

template <class Integer>
LOCKSTEP_HD constexpr Integer divideRoundingUp(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
LOCKSTEP_HD constexpr Integer roundUp(Integer value, Integer multiple) {
  return divideRoundingUp(value, multiple) * multiple;
}

// The size of a tile in a team's forEachTile. It is a little under 32 KB, so that two blocks fit in
// Turing's 64 KB of shared memory, and three in a later GeForce's 100 KB, with room for their other
// shared variables.
inline constexpr int bytesPerTile = 32000;
template <class Item>
inline constexpr int itemsPerTile = bytesPerTile / sizeof(Item);

// How many blocks with one tile each can be resident on a multiprocessor. `architecture` is the
// compute capability, such as 86 for 8.6.
constexpr int tilesPerMultiprocessor(int architecture) {
  if (architecture == 75) return 2;
  return architecture == 80 || (architecture >= 90 && architecture < 120) ? 4 : 3;
}
#ifdef __CUDA_ARCH__
inline constexpr int mostResidentTiles = tilesPerMultiprocessor(__CUDA_ARCH__ / 10);
#else
inline constexpr int mostResidentTiles = 1;
#endif

// Operators for a team's reduce.
struct Plus {
  LOCKSTEP_HD double operator()(double a, double b) const { return a + b; }
};
struct Larger {
  LOCKSTEP_HD double operator()(double a, double b) const { return a < b ? b : a; }
};

// Binary search: the first index in the ascending values[begin, end) that holds `value` or more.
template <class T>
LOCKSTEP_HD int lowerBound(const T* values, int begin, int end, T value) {
  while (begin < end) {
    const int middle = begin + (end - begin) / 2;
    if (values[middle] < value) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

}  // namespace lockstep
