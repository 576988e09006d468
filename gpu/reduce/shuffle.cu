// `shuffle`: unlike in `shared`, most additions happen before the tree. In a grid-stride loop each
// thread adds many values in a register, with four 16-byte loads in flight, which saturates the
// memory bandwidth. Then a warp adds its lanes by shuffles, which need neither shared memory nor
// barriers. A second launch of one block adds the blocks' sums. The kernel's body is in
// block_sum.cuh.
#include "gpu/reduce/block_sum.cuh"

namespace lockstep::gpu {
namespace {

template <class T>
__global__ void __launch_bounds__(sumThreads)
    sumByBlock(const T* values, std::int64_t count, T* sums) {
  const T sum = sumOfBlocksPart(values, count);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

}  // namespace

struct Shuffles {
  template <class T>
  static void enqueue(const SumJob<T>& job) {
    const unsigned blocks = sumBlocks(job);
    sumByBlock<<<blocks, sumThreads, 0, job.stream>>>(job.values, job.count, job.scratch);
    sumByBlock<T><<<1, sumThreads, 0, job.stream>>>(job.scratch, blocks, job.total);
  }
};

LOCKSTEP_INSTANTIATE_SUM(Shuffles);

}  // namespace lockstep::gpu
