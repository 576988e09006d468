// What a run writes as it goes: the series of --every, the rows of --diagnostics, --cluster and
// --elements, and checkpoints.
#pragma once

#include "app/session/outputs/diagnostics_file.hpp"
#include "app/session/outputs/output_checks.hpp"
#include "app/session/outputs/snapshot_writer.hpp"
#include "engine/io/file/files.hpp"

namespace lockstep {

class OutputWriter {
 public:
  explicit OutputWriter(Options launch) : launch_(std::move(launch)) {}

  // Attaches the outputs to a new simulation, which this writer must outlive. The diagnostics
  // restart at each simulation's first step, so that they match what --out holds. If its rows or
  // snapshots would mix with another run's, the first simulation throws InputError, and a later one
  // runs without that output.
  void follow(Readout& simulation);

  // The options given at launch, which name the output files.
  [[nodiscard]] const Options& launch() const { return launch_; }
  // If true, the current simulation must not write the series' final file either.
  [[nodiscard]] bool seriesIsAnothers() const { return seriesIsAnothers_; }
  // Call after the outputs are written, so that running the scene again may replace them. Does
  // nothing after close().
  void keepReceipts(const Readout& simulation) const;
  // Call after the outputs are written, so that later simulations leave them alone.
  void close(std::exception_ptr failure);
  [[nodiscard]] bool closed() const { return closed_; }
  [[nodiscard]] const std::exception_ptr& failureAtClosing() const { return failureAtClosing_; }

  // Saves in the working folder, named with the next free number.
  void saveCheckpoint(Readout& simulation);

  // The notices from snapshots written since the last call. Any thread may call it.
  std::vector<Notice> takeNotices() { return writer_.takeNotices(); }
  void finishSnapshots() { writer_.waitUntilIdle(); }

 private:
  void followRows(Readout& simulation, bool overwrite);
  void followElements(Readout& simulation) const;
  void followCluster(Readout& simulation) const;
  void followSeries(Readout& simulation, bool overwrite);
  void addMember(Readout& simulation);

  Options launch_;
  std::vector<Output> namedByFile_;
  bool followedAny_ = false;
  bool seriesBegun_ = false;
  bool seriesStopped_ = false;
  bool seriesIsAnothers_ = false;
  std::int64_t branch_ = 0;           // the branch on which the current simulation began
  std::int64_t lastEarlierStep_ = 0;  // the last step in the series when that simulation began
  bool closed_ = false;
  std::exception_ptr failureAtClosing_;
  SnapshotWriter writer_;
};

}  // namespace lockstep
