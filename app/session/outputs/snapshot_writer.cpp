#include "app/session/outputs/snapshot_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

// The queue is short, because if the disk is the bottleneck a longer one only postpones the wait.
std::size_t mostQueuedCopiesOf(const World& world) {
  const std::size_t bytes = bytesOf(world);
  return std::clamp<std::size_t>(static_cast<std::size_t>(usableHostMemory() / 16) / bytes, 1, 8);
}

}  // namespace

void SnapshotWriter::save(const std::filesystem::path& path, Readout& simulation, Report report) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.size() < mostQueuedCopiesOf(simulation.world()); });
  World spare = std::exchange(spare_, {});
  lock.unlock();
  Job job{path, simulation.snapshot(std::move(spare)), report};
  lock.lock();
  jobs_.push_back(std::move(job));
  changed_.notify_all();
}

void SnapshotWriter::waitUntilIdle() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.empty(); });
  spare_ = {};
}

std::vector<Notice> SnapshotWriter::takeNotices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notices_, {});
}

void SnapshotWriter::serve(const std::stop_token& stop) {
  for (std::unique_lock lock(mutex_); changed_.wait(lock, stop, [&] { return !jobs_.empty(); });) {
    const Job& job = jobs_.front();
    lock.unlock();
    const std::vector<Notice> notices = perform(job);
    lock.lock();
    notices_.insert(notices_.end(), notices.begin(), notices.end());
    spare_ = std::move(jobs_.front().snapshot.world);
    jobs_.pop_front();
    changed_.notify_all();
  }
}

std::vector<Notice> SnapshotWriter::perform(const Job& job) {
  std::vector<Notice> notices;
  try {
    for (std::string& warning : writeSnapshot(job.path, job.snapshot)) {
      if (job.report != Report::errors) notices.push_back({std::move(warning)});
    }
    if (job.report == Report::successToo) notices.push_back({savedNote(job.path, job.snapshot)});
  } catch (const std::bad_alloc&) {
    notices.push_back(
        {fmt::format("cannot write {}: the host ran out of memory", job.path.string()), true});
  } catch (const std::exception& error) {
    notices.push_back({error.what(), true});
  }
  return notices;
}

std::string savedNote(const std::filesystem::path& path, const Snapshot& snapshot) {
  return fmt::format("saved {}, at step {} and time {:.6g}", path.string(), snapshot.progress.steps,
                     snapshot.world.time);
}

}  // namespace lockstep
