// `shared`: `global` with the tree in shared memory, so each value is read from global memory once
// and none is copied. Blocks store their sums, and the next launch adds those: a kernel boundary is
// a barrier for the whole grid, and fixes the order. A thread still loads only two values and then
// waits at nine barriers, so too few loads are in flight to saturate the memory bandwidth.
#include "gpu/reduce/sum_job.cuh"

namespace lockstep::gpu {
namespace {

constexpr int threads = 512;

template <class T>
__global__ void foldInShared(const T* values, std::int64_t count, T* sums) {
  __shared__ T tree[threads];
  const std::int64_t i = std::int64_t{blockIdx.x} * 2 * threads + threadIdx.x;
  tree[threadIdx.x] = (i < count ? values[i] : 0) + (i + threads < count ? values[i + threads] : 0);
  for (int half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = tree[0];
}

}  // namespace

struct SharedTree {
  template <class T>
  static void enqueue(const SumJob<T>& job) {
    const T* values = job.values;
    T* sums = job.scratch;
    for (std::int64_t count = job.count;;) {
      const unsigned blocks = blocksFor(count, 2 * threads);
      foldInShared<<<blocks, threads, 0, job.stream>>>(values, count,
                                                       blocks == 1 ? job.total : sums);
      if (blocks == 1) return;
      values = sums;
      sums += blocks;
      count = blocks;
    }
  }
};

LOCKSTEP_INSTANTIATE_SUM(SharedTree);

}  // namespace lockstep::gpu
