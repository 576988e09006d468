// A public Simulation, with what the app adds to one: files, a report, pictures and the window.
// Nothing here touches Python.
#pragma once

#include "app/cli/batch_run.hpp"
#include "app/experiments/kernel_profile.hpp"
#include "engine/library/access.hpp"

namespace lockstep::python {

struct Picture {
  PictureSize size;
  std::vector<std::uint8_t> rgb;  // top row first
};

class HostedSimulation {
 public:
  HostedSimulation(const std::variant<std::string, Scene>& input,
                   const std::vector<Setting>& settings);
  HostedSimulation(const HostedSimulation&) = delete;
  HostedSimulation& operator=(const HostedSimulation&) = delete;

  Simulation& simulation() { return simulation_; }
  Readout& readout() { return SimulationAccess::readoutOf(simulation_); }

  // If so, each call that steps is a batch run, which shows its own progress.
  [[nodiscard]] bool stepsInBatches() const { return batch_ != nullptr; }
  // To `until`, or else by `steps`, or else to the end that the options give.
  void run(std::optional<std::int64_t> steps, const std::optional<std::string>& until,
           const StopRequest& stop);

  void set(const std::vector<Setting>& settings);
  // Each option that has a value, with an `at` for each scheduled change.
  std::vector<Setting> settingsInUse();
  void save(const std::filesystem::path& path);
  Summary summary();
  KernelProfile profile();
  // The settings are only for this call, except that the window's live ones are set.
  Picture picture(const std::vector<Setting>& settings);
  void show(const std::vector<Setting>& settings);

  void tellNotes();

 private:
  void runBatch();
  void tellDoubts();
  void adoptScheduledView();

  Layer user_;  // for a restart in the window
  Platforms platforms_;
  Simulation simulation_;
  std::unique_ptr<cli::BatchRun> batch_;
  std::optional<std::int64_t> frameLimit_;  // of the call under way
  bool toldDoubts_ = false;
  bool toldOfVideo_ = false;
};

}  // namespace lockstep::python
