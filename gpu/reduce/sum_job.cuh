#pragma once

#include <cstdint>

#include "gpu/reduce/reduction_table.hpp"
#include "gpu/runtime/check.cuh"
#include "sim/device/portable.hpp"

namespace lockstep::gpu {

template <class T>
struct SumJob {
  const T* values;  // aligned to 16 bytes
  std::int64_t count;
  T* total;
  T* scratch;
  std::size_t scratchBytes;
  unsigned* ticket;  // zero between jobs
  int multiprocessors;
  cudaStream_t stream;
};

template <class Method, class T>
void enqueueSum(const SumJob<T>& job) {
  Method::enqueue(job);
  check(cudaGetLastError());
}

// At least one block, so that an empty sum still writes its zero.
inline unsigned blocksFor(std::int64_t count, std::int64_t valuesPerBlock) {
  return static_cast<unsigned>(std::max<std::int64_t>(1, divideRoundingUp(count, valuesPerBlock)));
}

#define LOCKSTEP_INSTANTIATE_SUM(Method)                  \
  template void enqueueSum<Method>(const SumJob<int>&);   \
  template void enqueueSum<Method>(const SumJob<float>&); \
  template void enqueueSum<Method>(const SumJob<double>&)

}  // namespace lockstep::gpu
