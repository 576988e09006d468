// What a run writes as it goes: the series of --every, the rows of --diagnostics, and checkpoints.
#pragma once

#include "app/session/outputs/diagnostics_file.hpp"
#include "app/session/outputs/output_checks.hpp"
#include "app/session/outputs/snapshot_writer.hpp"
#include "engine/io/file/files.hpp"

namespace lockstep {

class OutputWriter {
 public:
  explicit OutputWriter(Options launch) : launch_(std::move(launch)) {}

  // The diagnostics begin anew at each simulation's first step, so that they are of the one that
  // --out holds. If its rows or members would mix with another run's, the first simulation is
  // refused with an InputError, and a later one goes without. The journal must outlive it.
  void follow(Engine& simulation);

  // With the names of the run's files.
  [[nodiscard]] const Options& launch() const { return launch_; }
  // Then its end file is not the present simulation's to write either.
  [[nodiscard]] bool seriesIsAnothers() const { return seriesIsAnothers_; }
  // Once those are written, so that their scene can be run again. A closed journal keeps none.
  void keepReceipts(const Engine& simulation) const;
  // Once they are written, so that the simulations that follow leave them alone.
  void close(std::exception_ptr failure);
  [[nodiscard]] bool closed() const { return closed_; }
  [[nodiscard]] const std::exception_ptr& failureAtClosing() const { return failureAtClosing_; }

  // In the working folder, under the next free number.
  void saveCheckpoint(Engine& simulation);

  // Of the snapshots that have been written since the last call. Any thread may call it.
  std::vector<Notice> takeNotices() { return writer_.takeNotices(); }
  void finishSnapshots() { writer_.waitUntilIdle(); }

 private:
  void followRows(Engine& simulation, bool overwrite);
  void followSeries(Engine& simulation, bool overwrite);
  void addMember(Engine& simulation);

  Options launch_;
  std::vector<Output> namedByFile_;
  bool followedAny_ = false;
  bool seriesBegun_ = false;
  bool seriesStopped_ = false;
  bool seriesIsAnothers_ = false;
  std::int64_t branch_ = 0;           // on which the present simulation began
  std::int64_t lastEarlierStep_ = 0;  // of the members that were there by then
  bool closed_ = false;
  std::exception_ptr failureAtClosing_;
  SnapshotWriter writer_;
};

}  // namespace lockstep
