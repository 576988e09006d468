#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "app/session/notice.hpp"
#include "engine/engine.hpp"

namespace lockstep {

// Writes snapshots on a thread of its own, in order. What is queued is written before it ends.
class SnapshotWriter {
 public:
  enum class Report { errors, warningsToo, successToo };

  // Copies the simulation's state. If the disk has fallen behind it first waits for room, so the
  // copies take a bounded amount of memory, or are a single one.
  void save(const std::filesystem::path& path, Engine& simulation, Report report);
  // It then holds no copy.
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
  World spare_;           // of the last one: fresh memory would take longer than the copying does
  std::vector<Notice> notices_;
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

// Of a copy in memory.
std::size_t bytesOf(const World& world);
std::string savedNote(const std::filesystem::path& path, const Snapshot& snapshot);

}  // namespace lockstep
