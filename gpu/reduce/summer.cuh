#pragma once

#include "gpu/reduce/sum_job.cuh"
#include "gpu/runtime/handles.cuh"

namespace lockstep::gpu {

// A reduction with the scratch space that it needs for one length, on one stream.
template <class T>
class Summer {
 public:
  Summer(std::string_view variant, std::int64_t count, int multiprocessors, cudaStream_t stream)
      : row_(&rowNamed(reductions(), variant)),
        // Variants that do not copy the input need only one partial sum for each block.
        scratch_(row_->copiesInput ? count : count / 128 + 65536),
        job_{nullptr,        count,           nullptr, scratch_.data(), scratch_.size() * sizeof(T),
             ticket_.data(), multiprocessors, stream} {
    check(cudaMemsetAsync(ticket_.data(), 0, sizeof(unsigned), stream));
  }

  // The spacing between consecutive arrays that keeps each aligned for vector loads.
  static std::int64_t strideFor(std::int64_t count) { return roundUp<std::int64_t>(count, 32); }

  void enqueue(const T* values, T* total) const {
    SumJob<T> job = job_;
    job.values = values;
    job.total = total;
    std::get<Reduction<T>>(row_->enqueue)(job);
  }

 private:
  const ReductionRow* row_;
  DeviceBuffer<T> scratch_;
  DeviceBuffer<unsigned> ticket_{1};
  SumJob<T> job_;
};

}  // namespace lockstep::gpu
