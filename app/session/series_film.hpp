// A saved series as a film: the bodies at any place in it, also between two snapshots.
#pragma once

#include <map>

#include "app/session/job_queue.hpp"
#include "engine/io/series.hpp"
#include "engine/load/run_spec.hpp"
#include "sim/scene/interpolation.hpp"

namespace lockstep {

// The options that say how to read a file.
inline constexpr auto readingOptions =
    std::to_array<std::string_view>({"columns", "units", "input-units", "G"});

// It holds three snapshots at most, and reads the next on a thread of its own.
class SeriesFilm {
 public:
  // `user` says how to read the files. Nothing is shown before the first moveTo.
  SeriesFilm(std::vector<std::filesystem::path> members, Layer user);

  // Places count the snapshots from 0.
  [[nodiscard]] double lastPlace() const { return static_cast<double>(members_.size() - 1); }
  // Starts to read what that place needs, and returns whether moveTo would not have to wait.
  bool isReadyFor(double place);
  // Throws InputError if a snapshot cannot be read.
  void moveTo(double place);

  [[nodiscard]] double place() const { return member_ + share_; }
  // The snapshot at or before the place.
  [[nodiscard]] int member() const { return member_; }
  [[nodiscard]] const RunSpec& snapshot() const { return *from_; }
  [[nodiscard]] double time() const { return between_->timeAt(share_); }
  // On the clock of the walls' motions.
  [[nodiscard]] double motionTime() const {
    return std::lerp(from_->world.motionTime, to_->world.motionTime, share_);
  }
  [[nodiscard]] double timeBetweenSnapshots() const { return to_->world.time - from_->world.time; }
  [[nodiscard]] Body bodyAt(int body) const { return between_->bodyAt(body, share_); }
  // The span lasts until the next call.
  std::span<const Vec4f> display(const DisplayMapping& mapping);

 private:
  using Snapshot = std::shared_ptr<const RunSpec>;

  [[nodiscard]] int after(int member) const {
    return std::min(member + 1, static_cast<int>(members_.size()) - 1);
  }

  std::vector<std::filesystem::path> members_;
  Layer user_;
  std::map<int, std::shared_future<Snapshot>> read_;
  int member_ = -1;
  double share_ = 0;
  Snapshot from_;
  Snapshot to_;
  std::optional<Interpolation> between_;
  std::vector<Vec4f> buffer_;
  JobQueue reader_{1};
};

// The series that an input belongs to, or its folder holds, also through a scene's base. Throws
// InputError if there is none.
Series seriesToFilm(const std::string& input);

}  // namespace lockstep
