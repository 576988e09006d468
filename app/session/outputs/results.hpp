// What a run leaves behind, with or without a window.
#pragma once

#include <exception>
#include <functional>

#include "app/session/outputs/output_checks.hpp"
#include "app/session/outputs/output_writer.hpp"
#include "app/session/timing/timing_history.hpp"

namespace lockstep {

// As FCLIB, with the warm start for its guess.
void writeNextProblem(const std::filesystem::path& path, Readout& simulation);

// Tells of the snapshots that have been written, and throws if one could not be.
void reportSnapshots(OutputWriter& outputWriter);

// Does every part of a run's ending even if some fail, and then throws the first failure.
class Ending {
 public:
  void attempt(const std::function<void()>& part);
  // Every output but the pictures.
  void writeTables(const Options& options, Readout& simulation, TimingHistory& history,
                   OutputWriter& outputWriter);
  // Those that are of the run and not of the window.
  void writeFilesOfRun(Readout& simulation, OutputWriter& outputWriter);
  // The same, now, for a window that turns to another run.
  // Returns what the user should hear of.
  static std::vector<Notice> leaveRun(Readout& simulation, OutputWriter& outputWriter);
  void throwIfFailed() const;

 private:
  std::exception_ptr failure_;
};

// Of the run of `versus`.
struct RivalSummary {
  double msPerStep;
  Readings readings;
  std::optional<Difference> difference;  // unless the two have other bodies
};

struct Summary {
  int bodies;
  std::int64_t steps;
  double time;
  std::string backend;
  Settings settings;
  UnitSystem units;
  double msPerStep;
  Diagnostics diagnostics;
  Readings readings;
  std::optional<Difference> difference;  // from the twin
  std::optional<ContactReport> contact;
  std::optional<std::string> transfer;  // if it drew
  std::optional<double> jointError{};
  std::vector<Inlet> inlets{};
  std::vector<Outlet> outlets{};
  std::vector<MeasureSeries> measures{};
  std::optional<BlockReport> blocks{};
  std::optional<ClusterCensus> cluster{};  // under `hermite`
  bool fieldDoesWork = false;              // a potential moves, so the energy is not conserved
  std::optional<RivalSummary> rival{};
};

Summary summarize(Readout& simulation, double msPerStep, std::optional<std::string> transfer);

}  // namespace lockstep
