#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace lockstep {

// Threads that begin jobs in the order of their posting. Its end waits for those that have begun,
// and drops the others.
class JobQueue {
 public:
  explicit JobQueue(int threads) {
    while (std::ssize(threads_) < threads)
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  }

  // The future throws whatever the job threw.
  std::future<void> post(std::packaged_task<void()> job) {
    const std::scoped_lock lock(mutex_);
    wake_.notify_one();
    return jobs_.emplace_back(std::move(job)).get_future();
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
      std::packaged_task<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<std::packaged_task<void()>> jobs_;
  std::vector<std::jthread> threads_;
};

}  // namespace lockstep
