#pragma once

#include "sim/constraints/problem.hpp"
#include "sim/core/timing.hpp"

namespace lockstep {

// Writes a solve's residuals into the problem's history. When that is full it drops every other
// sample, so that any number of iterations fits. Each thread has a copy, and one of them writes.
class ResidualLog {
 public:
  template <class Real>
  LOCKSTEP_TASK explicit ResidualLog(const Problem<Real>& problem)
      : history_(problem.history), capacity_(problem.historyCapacity), startMs_(clockMs()) {}

  [[nodiscard]] LOCKSTEP_TASK int size() const { return size_; }
  [[nodiscard]] LOCKSTEP_TASK double elapsedMs() const { return clockMs() - startMs_; }

  LOCKSTEP_TASK void add(int iteration, double residual, bool last) {
    add({iteration, writes() ? static_cast<float>(elapsedMs()) : 0, residual}, last);
  }

  LOCKSTEP_TASK void add(ResidualSample sample, bool last) {
    if (offered_++ % stride_ != 0 && !last) return;
    if (size_ == capacity_) {
      size_ = divideRoundingUp(size_, 2);
      stride_ *= 2;
      for (int i = 0; i < size_ && writes(); ++i) history_[i] = history_[2 * i];
    }
    if (writes()) history_[size_] = sample;
    ++size_;
  }

 private:
#ifdef __CUDACC__
  __device__ static bool writes() { return blockIdx.x == 0 && threadIdx.x == 0; }
  __device__ static double clockMs() {
    std::uint64_t nanoseconds = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    // The timer's high bits are dropped, since they would cost a double its precision.
    return 1e-6 * static_cast<double>(nanoseconds % (std::uint64_t{1} << 52));
  }
#else
  static bool writes() { return true; }
  static double clockMs() { return hostClockMs(); }
#endif

  ResidualSample* history_;
  int capacity_;
  double startMs_;
  int size_ = 0;
  int offered_ = 0;
  int stride_ = 1;
};

}  // namespace lockstep
