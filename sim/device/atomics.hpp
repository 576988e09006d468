// Atomic operations for the threads of either executor. All act on integers, so that unlike
// floating-point atomics their order does not change the result.
#pragma once

#include <atomic>

#include "sim/device/portable.hpp"

namespace lockstep {

LOCKSTEP_HD void atomicMinimum(std::uint64_t& target, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  atomicMin(reinterpret_cast<unsigned long long*>(&target), value);
#else
  const std::atomic_ref shared(target);
  for (std::uint64_t seen = shared; value < seen && !shared.compare_exchange_weak(seen, value);) {
  }
#endif
}

// Returns the old value.
LOCKSTEP_HD int atomicMinimum(int& target, int value) {
#ifdef __CUDA_ARCH__
  return atomicMin(&target, value);
#else
  const std::atomic_ref shared(target);
  int seen = shared;
  while (value < seen && !shared.compare_exchange_weak(seen, value)) {
  }
  return seen;
#endif
}

LOCKSTEP_HD void setBitsAtomically(std::uint64_t& target, std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  atomicOr(reinterpret_cast<unsigned long long*>(&target), bits);
#else
  std::atomic_ref(target).fetch_or(bits, std::memory_order_relaxed);
#endif
}

// Increments a counter that all threads share, and returns its old value. An address takes about
// one atomic in a nanosecond, so the lanes of a warp make one together.
LOCKSTEP_HD std::uint64_t takeTicket(std::uint64_t& counter) {
#ifdef __CUDA_ARCH__
  const unsigned active = __activemask();
  const int before = __popc(active & ((1U << threadIdx.x % 32) - 1));
  unsigned long long first = 0;
  if (before == 0)
    first = atomicAdd(reinterpret_cast<unsigned long long*>(&counter), __popc(active));
  return __shfl_sync(active, first, __ffs(active) - 1) + before;
#else
  return std::atomic_ref(counter).fetch_add(1, std::memory_order_relaxed);
#endif
}

LOCKSTEP_HD void addAtomically(std::uint64_t& target, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&target), value);
#else
  std::atomic_ref(target).fetch_add(value, std::memory_order_relaxed);
#endif
}

template <class Integer>
LOCKSTEP_HD Integer readAtomically(Integer& source) {
#ifdef __CUDA_ARCH__
  return static_cast<volatile Integer&>(source);
#else
  return std::atomic_ref(source).load(std::memory_order_relaxed);
#endif
}

// A read that may return a stale value. A GPU serves it from the L1 cache, whereas a fresh read
// makes all warps contend for one line of L2.
LOCKSTEP_HD std::uint64_t loadCached(std::uint64_t& source) {
#ifdef __CUDA_ARCH__
  return __ldca(reinterpret_cast<unsigned long long*>(&source));
#else
  return readAtomically(source);
#endif
}

// Test before set: skips the atomic when the bits are already set, as they nearly always are.
LOCKSTEP_HD void setFlags(std::uint64_t& target, std::uint64_t bits) {
  if ((loadCached(target) & bits) != bits && (readAtomically(target) & bits) != bits)
    setBitsAtomically(target, bits);
}

// The maximum of non-negative doubles. Their bit patterns sort in the same order as their values,
// so an integer atomic can compare them.
class AtomicMaximum {
 public:
  AtomicMaximum() = default;
  LOCKSTEP_HD explicit AtomicMaximum(double value) : inverted_(invertedBits(value)) {}

  [[nodiscard]] LOCKSTEP_HD double value() const { return __builtin_bit_cast(double, ~inverted_); }

  // Most values are below the maximum so far, and then cost only a read. A NaN is ignored.
  LOCKSTEP_HD void offer(double value) {
    if (value > 0 && invertedBits(value) < loadCached(inverted_) &&
        invertedBits(value) < readAtomically(inverted_))
      atomicMinimum(inverted_, invertedBits(value));
  }

 private:
  static LOCKSTEP_HD std::uint64_t invertedBits(double value) {
    return ~__builtin_bit_cast(std::uint64_t, value);
  }

  std::uint64_t inverted_ = ~std::uint64_t{0};
};

// An acquire-release exchange: the caller also sees all that the previous caller wrote before it.
LOCKSTEP_HD int exchangeAcquireRelease(int& target, int value) {
#ifdef __CUDA_ARCH__
  __threadfence();
  const int before = atomicExch(&target, value);
  __threadfence();
  return before;
#else
  return std::atomic_ref(target).exchange(value, std::memory_order_acq_rel);
#endif
}

}  // namespace lockstep
