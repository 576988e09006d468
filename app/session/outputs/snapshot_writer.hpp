#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "app/session/notice.hpp"
#include "engine/readout.hpp"

namespace lockstep {

// Writes snapshots in order, on its own thread. The destructor finishes everything that is queued.
class SnapshotWriter {
 public:
  enum class Report { errors, warningsToo, successToo };

  // Copies the simulation's state and queues it. If the queue is full it waits first, which bounds
  // the memory for copies. One copy is always allowed.
  void save(const std::filesystem::path& path, Readout& simulation, Report report);
  // Also frees the spare copy.
  void waitUntilIdle();
  // Any thread may call it.
  std::vector<Notice> takeNotices();

 private:
  struct Job {
    std::filesystem::path path;
    Snapshot snapshot;
    Report report;
  };

  void serve(const std::stop_token& stop);
  static std::vector<Notice> perform(const Job& job);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Job> jobs_;  // the first is being written
  World spare_;  // the last job's memory, reused because allocating takes longer than copying
  std::vector<Notice> notices_;
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

std::string savedNote(const std::filesystem::path& path, const Snapshot& snapshot);

}  // namespace lockstep
