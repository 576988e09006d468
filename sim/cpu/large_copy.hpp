#pragma once

#include <cstdint>

#include "sim/core/host_executor.hpp"

namespace lockstep {

// A copy too large for the caches, shared among threads: the measure of memory bandwidth.
class LargeCopy {
 public:
  explicit LargeCopy(int threads);

  // Returns the bytes read plus the bytes written.
  double run();
  [[nodiscard]] bool arrived() const;
  [[nodiscard]] std::int64_t elements() const { return elements_; }

 private:
  HostExecutor executor_;
  std::int64_t elements_;
  HostExecutor::Buffer<double> source_;
  HostExecutor::Buffer<double> target_;
};

}  // namespace lockstep
