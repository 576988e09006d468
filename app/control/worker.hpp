#pragma once

#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

namespace lockstep {

// Runs one job at a time on a thread that stays, so that OpenMP keeps its team between jobs.
class Worker {
 public:
  void start(std::packaged_task<void()> job) {
    result_ = job.get_future();
    const std::scoped_lock lock(mutex_);
    job_ = std::move(job);
    wake_.notify_one();
  }

  [[nodiscard]] bool busy() const { return result_.valid(); }

  // True once the job has ended, which throws here whatever it threw.
  bool waitFor(std::chrono::milliseconds patience) {
    if (result_.wait_for(patience) != std::future_status::ready) return false;
    result_.get();
    return true;
  }

 private:
  void serve(const std::stop_token& stop) {
    for (std::unique_lock lock(mutex_); wake_.wait(lock, stop, [&] { return job_.valid(); });) {
      std::packaged_task<void()> job = std::move(job_);
      job_ = {};
      lock.unlock();
      job();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::packaged_task<void()> job_;
  std::future<void> result_;
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace lockstep
