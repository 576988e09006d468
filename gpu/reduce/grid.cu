// `grid`: `shuffle` in a single pass. Each block stores its sum and then takes a ticket from an
// atomic counter. The block with the last ticket knows that all sums are stored, and adds them. No
// block waits for another, and the order of the additions does not depend on which came last.
#include "gpu/reduce/block_sum.cuh"

namespace lockstep::gpu {
namespace {

template <class T>
__global__ void __launch_bounds__(sumThreads) sumInOnePass(SumJob<T> job) {
  __shared__ bool isLast;
  T sum = sumOfBlocksPart(job.values, job.count);
  if (threadIdx.x == 0) {
    job.scratch[blockIdx.x] = sum;
    __threadfence();  // whoever sees the ticket also sees the sum
    // The last ticket wraps the counter to zero, ready for the next job.
    isLast = atomicInc(job.ticket, gridDim.x - 1) == gridDim.x - 1;
    if (isLast) __threadfence();
  }
  __syncthreads();
  if (!isLast) return;

  sum = 0;
  for (int block = threadIdx.x; block < gridDim.x; block += sumThreads)
    sum += __ldcg(job.scratch + block);  // bypasses L1, which is not coherent across blocks
  sum = sumOverBlock(sum);
  if (threadIdx.x == 0) *job.total = sum;
}

}  // namespace

struct OnePass {
  template <class T>
  static void enqueue(const SumJob<T>& job) {
    sumInOnePass<<<sumBlocks(job), sumThreads, 0, job.stream>>>(job);
  }
};

LOCKSTEP_INSTANTIATE_SUM(OnePass);

}  // namespace lockstep::gpu
