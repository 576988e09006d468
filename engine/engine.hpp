#pragma once

#include <utility>

#include "engine/agenda.hpp"
#include "engine/io/snapshot.hpp"
#include "engine/load/load.hpp"
#include "engine/pending_edits.hpp"
#include "engine/sampler.hpp"
#include "engine/step_refusal.hpp"
#include "engine/twin.hpp"

namespace lockstep {

// Whether Engine::turn has anything to start.
bool hasCuedMotion(const World& world);
// Throws InputError if not.
void requireCuedMotion(const World& world);

// All that a run has come to, in memory.
struct SavedRun {
  RunSpec scene;
  Clock clock;
  std::size_t changesMade;
  Diagnostics baseline;
  ContactReport contact;
  std::vector<ForceFunction> forces;
};

// One scene, running. The public Simulation, the window and the command line all drive one of
// these. Options change between steps, on the state as it is. A call that throws leaves the last
// good state and the options that it had, and so does one that is cancelled.
class Engine {
 public:
  Engine(Platforms& platforms, RunSpec scene);

  // What a click in the panel and --at both do.
  void change(const Assignment& change) { changeAll({change}); }
  void changeAll(const Layer& changes);

  // Adds, removes and changes bodies, in place where the back end can. It gives the new bodies ids
  // that no body of this run has had, and returns them. The errors count anew.
  std::vector<std::int64_t> edit(BodyEdit edit);
  // In place of the earlier ones.
  void setForces(std::vector<ForceFunction> forces);
  [[nodiscard]] const std::vector<ForceFunction>& forces() const { return workload_.forces; }

  SavedRun save();
  // The run goes on from there with the same bits, and with the options and forces that it had.
  void restore(const SavedRun& saved);

  // Starts the motions that wait for a cue. Throws InputError if the scene has none.
  void turn();
  // Computes the forces again, which otherwise follow a change of kernel or theta a step later.
  void refreshForces();

  // Has `visit` see the state at each multiple of `interval` in totalSteps, within frames too.
  void every(std::int64_t interval, Ends ends, Visit visit) {
    agenda_.every(interval, ends, std::move(visit));
  }
  void makeLastVisits() { agenda_.makeVisits(*this, clock_, true); }

  // Takes a frame's steps, or fewer at the end of the run, and makes the changes scheduled among
  // them. The back end may still be working when this returns.
  void advanceFrame(std::int64_t frame) { advance(options().settings.substeps, frame); }
  void advance(int steps, std::int64_t frame);
  void finish();
  // Finishes, and brings the readings up to date, for a pause.
  void settle();
  [[nodiscard]] bool atEnd() const { return clock_.atEnd(options()); }
  // In place of `steps` and `until`. With neither, the run has no end.
  void setEnd(std::optional<std::int64_t> steps, std::optional<double> until);
  // While there is one, a step throws InputError.
  [[nodiscard]] std::optional<StepRefusal> refusal() const {
    return refusalToStep(scene_.unmodelled, options());
  }

  // These wait for the queued steps.
  const World& currentWorld();
  ContactProblem nextProblem();
  Diagnostics measureDiagnostics() { return measure().diagnostics; }
  Sample measure();
  // With all that it takes to go on from here. It takes over the memory of `spare`.
  Snapshot snapshot(World spare = {});
  // For snapshots to know the rows of --diagnostics that lead to them.
  void setLastRow(std::int64_t digest) { scene_.provenance.mark.lastRow = digest; }

  [[nodiscard]] const RunSpec& scene() const {
    pendingEdits_.applyTo(scene_.world);
    return scene_;
  }
  [[nodiscard]] const std::string& input() const { return scene_.input; }
  // Its bodies are where they were at the start, or at the last call to currentWorld.
  [[nodiscard]] const World& world() const { return scene().world; }
  [[nodiscard]] const Options& options() const { return scene_.options; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] Workload workload() const;
  // Its count of unconverged steps is of the whole run.
  [[nodiscard]] ContactReport contactReport() const;
  // See Clock.
  [[nodiscard]] std::int64_t step() const { return clock_.step(); }
  [[nodiscard]] std::int64_t totalSteps() const { return clock_.totalSteps(); }
  [[nodiscard]] double time() const { return clock_.time(options()); }
  [[nodiscard]] double startTime() const { return clock_.startTime(); }
  // Scheduled or not.
  [[nodiscard]] std::size_t changeCount() const { return changeCount_; }
  [[nodiscard]] std::int64_t stepAtChange() const { return stepAtChange_; }  // of totalSteps

  // From the twin, as of the last frame.
  [[nodiscard]] const std::optional<Difference>& difference() const { return difference_; }

  [[nodiscard]] Readings readingsOf(const Diagnostics& now) const {
    return sampler_.readingsOf(now);
  }
  // For live plots. Otherwise the samples come at fixed steps.
  void paceSamplesByCost() { sampler_.paceByCost(); }
  // The latest, if one has come in since the last call.
  std::optional<Sample> takeSample() { return sampler_.take(*backend_); }
  std::vector<TimeReport> takeTimeReports();
  // The scheduled changes of the picture that have come due, since the last call.
  std::vector<Assignment> takeViewChanges() { return std::exchange(viewChanges_, {}); }
  void note(std::string text) { scene_.notes.push_back(std::move(text)); }
  // What the user should hear of, since the last call.
  std::vector<std::string> takeNotes() { return std::exchange(scene_.notes, {}); }

 private:
  void takeUpProgress();
  void noteChoiceOfTree();
  void collectTimeReports();
  [[nodiscard]] Layer optionsToSave() const;
  void checkSchedule();
  void convertTo(Options next);
  void switchTo(const Plan& plan, bool twinned);
  bool editInPlace(const BodyEdit& edit);
  RunSpec edited(const BodyEdit& edit);
  std::vector<std::int64_t> giveIds(std::vector<NewBody>& bodies);
  void reload(RunSpec scene, std::vector<ForceFunction> forces);
  void noteEdit();
  void replaceBackend(std::unique_ptr<Backend> next);
  void advanceTwin(double dt);
  void makeScheduledChanges();
  void stepToEndTime(std::int64_t frame);
  template <class Work>
  void rewindOnFailure(Work work);

  Platforms& platforms_;
  mutable RunSpec scene_;  // reading its world makes the pending edits
  mutable PendingEdits pendingEdits_;
  SceneData spareScene_;  // the memory for the next edit
  std::optional<std::uint64_t> nextId_;
  Workload workload_;
  Clock clock_;
  Agenda agenda_;
  Plan plan_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Twin> twin_;
  std::optional<Difference> difference_;
  std::vector<Assignment> viewChanges_;
  std::size_t changeCount_ = 0;
  std::int64_t stepAtChange_ = 0;

  bool toldOfTree_ = false;

  std::int64_t stepAtLoad_ = 0;
  ContactReport earlierContact_;  // as the last back end left it

  Sampler sampler_;
  std::optional<std::int64_t> stepAtSettling_ = 0;
  std::vector<TimeReport> reports_;  // not yet taken
};

}  // namespace lockstep
