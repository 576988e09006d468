// `cub`: the library's sum. It is `shuffle`'s two launches, tuned for each architecture.
#include <cub/device/device_reduce.cuh>

#include "gpu/reduce/sum_job.cuh"

namespace lockstep::gpu {

struct Cub {
  template <class T>
  static void enqueue(const SumJob<T>& job) {
    std::size_t bytes = job.scratchBytes;
    check(cub::DeviceReduce::Sum(job.scratch, bytes, job.values, job.total,
                                 static_cast<unsigned>(job.count), job.stream));
  }
};

LOCKSTEP_INSTANTIATE_SUM(Cub);

}  // namespace lockstep::gpu
