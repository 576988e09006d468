#pragma once

#include <chrono>

#include "app/session/job_queue.hpp"

namespace lockstep {

// Runs one job at a time on a thread that stays, so that OpenMP keeps its team between jobs.
class Worker {
 public:
  void start(std::packaged_task<void()> job) { result_ = thread_.post(std::move(job)); }

  [[nodiscard]] bool busy() const { return result_.valid(); }

  // True once the job has ended, which throws here whatever it threw.
  bool waitFor(std::chrono::milliseconds patience) {
    if (result_.wait_for(patience) != std::future_status::ready) return false;
    result_.get();
    return true;
  }

 private:
  std::future<void> result_;
  JobQueue thread_{1};
};

}  // namespace lockstep
