// Updates that the threads of an executor may make at once. All are on integers, so their order
// does not change the result.
#pragma once

#include <atomic>

#include "sim/core/portable.hpp"

namespace lockstep {

LOCKSTEP_HD void lowerAtomically(std::uint64_t& target, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  atomicMin(reinterpret_cast<unsigned long long*>(&target), value);
#else
  const std::atomic_ref shared(target);
  for (std::uint64_t seen = shared; value < seen && !shared.compare_exchange_weak(seen, value);) {
  }
#endif
}

LOCKSTEP_HD void setBitsAtomically(std::uint64_t& target, std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  atomicOr(reinterpret_cast<unsigned long long*>(&target), bits);
#else
  std::atomic_ref(target).fetch_or(bits, std::memory_order_relaxed);
#endif
}

// Returns the value before.
LOCKSTEP_HD int incrementAtomically(int& target) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&target, 1);
#else
  return std::atomic_ref(target).fetch_add(1, std::memory_order_relaxed);
#endif
}

LOCKSTEP_HD void addAtomically(std::uint64_t& target, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&target), value);
#else
  std::atomic_ref(target).fetch_add(value, std::memory_order_relaxed);
#endif
}

LOCKSTEP_HD std::uint64_t readAtomically(std::uint64_t& source) {
#ifdef __CUDA_ARCH__
  return static_cast<volatile std::uint64_t&>(source);
#else
  return std::atomic_ref(source).load(std::memory_order_relaxed);
#endif
}

// An exchange after which a thread also sees all that the thread before it wrote earlier.
LOCKSTEP_HD int handOver(int& target, int value) {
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
