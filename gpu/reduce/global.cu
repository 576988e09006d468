// `global`: the textbook tree reduction. A block adds the upper half of its part of the array to
// the lower half until one value is left, and adds that to the total with an atomic. Every level
// goes through global memory and overwrites its input, so it has to work on a copy. Atomics arrive
// in any order, so a floating-point total can differ in its last bits between runs.
#include "gpu/reduce/sum_job.cuh"

namespace lockstep::gpu {
namespace {

constexpr int foldThreads = 512;

template <class T>
__global__ void foldInPlace(const T* values, T* copy, std::int64_t count, T* total) {
  const std::int64_t i = std::int64_t{blockIdx.x} * foldThreads + threadIdx.x;
  if (i < count) copy[i] = values[i];
  for (int half = foldThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half && i + half < count) copy[i] += copy[i + half];
  }
  if (threadIdx.x == 0 && i < count) atomicAdd(total, copy[i]);
}

}  // namespace

struct GlobalTree {
  template <class T>
  static void enqueue(const SumJob<T>& job) {
    check(cudaMemsetAsync(job.total, 0, sizeof(T), job.stream));
    foldInPlace<<<blocksFor(job.count, foldThreads), foldThreads, 0, job.stream>>>(
        job.values, job.scratch, job.count, job.total);
  }
};

LOCKSTEP_INSTANTIATE_SUM(GlobalTree);

}  // namespace lockstep::gpu
