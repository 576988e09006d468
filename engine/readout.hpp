// All that can be read from a running simulation: its state, its options, its measurements and its
// timings. Nothing here takes a step or changes what is computed. The window and the command line
// read through this, and drive the run through the public Simulation.
#pragma once

#include <deque>
#include <utility>

#include "engine/accuracy.hpp"
#include "engine/agenda.hpp"
#include "engine/gauge_log.hpp"
#include "engine/io/snapshot.hpp"
#include "engine/kept_world.hpp"
#include "engine/load/edit_reader.hpp"
#include "engine/load/load.hpp"
#include "engine/pending_edits.hpp"
#include "engine/sampler.hpp"
#include "engine/step_refusal.hpp"
#include "sim/core/errors.hpp"
#include "sim/scene/cluster_census.hpp"

namespace lockstep {

class Readout {
 public:
  Readout(const Readout&) = delete;
  Readout& operator=(const Readout&) = delete;

  [[nodiscard]] const RunSpec& scene() const {
    pendingEdits_.applyTo(scene_.world);
    return scene_;
  }
  [[nodiscard]] const std::string& input() const { return scene_.input; }
  // Its bodies are where they were at the start, or at the last call to currentWorld.
  [[nodiscard]] const World& world() const { return scene().world; }
  [[nodiscard]] const Options& options() const { return scene_.options; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] BackendReadout& backend() const { return *backend_; }
  [[nodiscard]] Workload workload() const;
  // Its count of unconverged steps is of the whole run.
  [[nodiscard]] ContactReport contactReport() const;
  [[nodiscard]] const std::vector<ForceFunction>& forces() const { return workload_.forces; }
  // While there is one, a step throws InputError.
  [[nodiscard]] std::optional<StepRefusal> refusal() const {
    return refusalToStep(scene_.unmodelled, options());
  }

  // The steps in a frame that nobody watches.
  [[nodiscard]] int unseenFrameSteps() const;

  // See Clock.
  [[nodiscard]] std::int64_t step() const { return clock_.step(); }
  [[nodiscard]] std::int64_t totalSteps() const { return clock_.totalSteps(); }
  [[nodiscard]] double time() const { return clock_.time(options()); }
  [[nodiscard]] double startTime() const { return clock_.startTime(); }
  [[nodiscard]] bool atEnd() const { return clock_.atEnd(options()); }
  // Of options, scheduled or not.
  [[nodiscard]] std::size_t changeCount() const { return changeCount_; }
  // Of edits that change more than the state, with those that inlets and outlets make.
  [[nodiscard]] std::size_t editCount() const { return editCount_; }
  // Of those among them that change a wall, or that go back to an earlier state.
  [[nodiscard]] std::size_t rebuildCount() const { return rebuildCount_; }
  [[nodiscard]] bool holdsBody() const { return grip_.has_value(); }
  [[nodiscard]] std::int64_t stepAtChange() const { return stepAtChange_; }  // of totalSteps

  // These wait for the queued steps, and throw StepError if one has failed.
  void finish();
  // Also brings the readings up to date, for a pause.
  void settle();
  const World& currentWorld();
  ContactProblem nextProblem();
  Diagnostics measureDiagnostics() { return measure().diagnostics; }
  Sample measure();
  // Those of the scene's gauges. Where they have more rows than that, neighbours are averaged.
  Measures measures(std::size_t mostRows = SIZE_MAX);
  // Each body's, from the others and from the scene's potentials. None if it has neither.
  std::vector<double> potentials();
  // Throws InputError without mutual gravity.
  ClusterCensus clusterCensus();
  // With all that it takes to go on from here. It takes over the memory of `spare`.
  Snapshot snapshot(World spare = {});
  // The same without the wait for the bodies. Any thread may call what it returns.
  std::function<Snapshot()> laterSnapshot();
  // For snapshots to know the rows of --diagnostics that lead to them.
  void setLastRow(std::int64_t digest) { scene_.provenance.mark.lastRow = digest; }

  // Has `visit` see the state at each multiple of `interval` in totalSteps, within frames too.
  void every(std::int64_t interval, Ends ends, Visit visit) {
    agenda_.every(interval, ends, std::move(visit));
  }
  void makeLastVisits() { agenda_.makeVisits(*this, clock_, true); }

  // From the twin, as of the last frame.
  [[nodiscard]] const std::optional<Difference>& difference() const { return difference_; }
  // The run of `versus`, which is at the same time, or null. The count rises with each new one.
  [[nodiscard]] Readout* rival() const { return rivalReadout_; }
  [[nodiscard]] std::size_t rivalCount() const { return rivalCount_; }
  // The median of recent steps, or 0 before the first.
  double msPerStep();
  // Of a recent step, which is the same for a run and its rival. Nothing without one.
  [[nodiscard]] const std::optional<Readings>& comparedReadings() const { return compared_; }
  [[nodiscard]] Readings readingsOf(const Diagnostics& now) const {
    return sampler_.readingsOf(now);
  }
  // For live plots. Otherwise the samples come at fixed steps.
  void paceSamplesByCost() { sampler_.paceByCost(); }
  // The latest, if one has come in since the last call.
  std::optional<Sample> takeSample() { return sampler_.take(*backend_); }

  // The frame that the next queued steps are reported under. Otherwise they count up from 0.
  void numberNextFrame(std::int64_t frame) { nextFrame_ = frame; }
  std::vector<TimeReport> takeTimeReports();
  // The scheduled changes of the picture that have come due, since the last call.
  std::vector<Assignment> takeViewChanges() { return std::exchange(viewChanges_, {}); }
  void note(std::string text) { scene_.notes.push_back(std::move(text)); }
  // What the user should hear of, since the last call.
  std::vector<std::string> takeNotes() { return std::exchange(scene_.notes, {}); }

 protected:
  explicit Readout(RunSpec scene);
  ~Readout() = default;

  // Takes the clock back to the last good step, and throws what the user should see.
  [[noreturn]] void failAt(const StepFault& fault);
  void collectTimeReports();
  GaugeLog::Sample readGauges();
  [[nodiscard]] RunProgress progress() const;
  KeptWorld keepWorld();
  WorldKeeper& keeper();

  mutable RunSpec scene_;  // reading its world makes the pending edits
  mutable PendingEdits pendingEdits_;
  WorldKeeper keeper_;
  std::optional<std::uint64_t> nextId_;
  Workload workload_;
  Clock clock_;
  Agenda agenda_;
  Plan plan_;
  std::unique_ptr<Backend> backend_;
  std::optional<Difference> difference_;
  std::vector<Assignment> viewChanges_;
  std::size_t changeCount_ = 0;
  std::size_t editCount_ = 0;
  std::size_t rebuildCount_ = 0;
  std::optional<Grip> grip_;
  Readout* rivalReadout_ = nullptr;
  std::size_t rivalCount_ = 0;
  std::optional<Readings> compared_;
  std::deque<double> stepMs_;
  bool stoppedWithinStep_ = false;
  std::int64_t stepAtChange_ = 0;
  std::int64_t stepAtLoad_ = 0;
  ContactReport earlierContact_;  // as the last back end left it
  Sampler sampler_;
  GaugeLog gaugeLog_;
  std::optional<std::int64_t> stepAtSettling_ = 0;
  std::int64_t nextFrame_ = 0;

 private:
  Snapshot snapshotOf(World world);
  [[nodiscard]] Layer optionsToSave() const;

  std::vector<TimeReport> reports_;  // not yet taken
};

}  // namespace lockstep
