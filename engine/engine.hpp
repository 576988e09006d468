#pragma once

#include "engine/readout.hpp"
#include "engine/twin.hpp"

namespace lockstep {

// All that a run has come to, in memory.
struct SavedRun {
  KeptWorld world;
  std::string input;
  Options options;
  Unmodelled unmodelled;
  Provenance provenance;
  Clock clock;
  std::size_t changesMade;
  Diagnostics baseline;
  ContactReport contact;
  std::vector<ForceFunction> forces;
  std::optional<Grip> grip;
  std::optional<std::uint64_t> nextId;
};

// What steps and changes a run, behind the public Simulation. Options change between steps, on the
// state as it is. A call that throws leaves the last good state and the options that it had, and so
// does one that is cancelled.
class Engine final : public Readout {
 public:
  Engine(Platforms& platforms, RunSpec scene);

  // What a click in the panel and --at both do.
  void change(const Assignment& change) { changeAll({change}); }
  void changeAll(const Layer& changes);

  // Adds, removes and changes bodies, in place where the back end can. It gives the new bodies ids
  // that no body of this run has had, and returns them. The errors count anew.
  std::vector<std::int64_t> edit(WorldEdit edit);
  // In place of the earlier ones.
  void setForces(std::vector<ForceFunction> forces);

  SavedRun save();
  WorldKeeper::Cost savingCost();
  // The run goes on from there with the same bits, and with the options and forces that it had.
  void restore(const SavedRun& saved);

  // The same, to repeat the run from there: new bodies get the ids that they had, and no step gets
  // a second visit. `options` may differ from the state's in how the run is shown.
  void rewindTo(const SavedRun& saved, Options options);
  // For a run that no longer leads to the steps after this one.
  void dropVisitorsPast(std::int64_t step);

  // See findEvent.
  void makeHappen(const Assignment& event);
  // The next step would make those that are due.
  void makeScheduledChanges();
  // The same, but only if an edit is among them, so that it shows before that step. Returns whether
  // there was.
  bool makeScheduledEdits();
  // Before any of it has been made.
  void setSchedule(Schedule schedule) { scene_.options.schedule = std::move(schedule); }
  // From the present state.
  void restartRival();

  // Whether a step was cancelled, or failed, after some of its inner steps.
  [[nodiscard]] bool stoppedWithinStep() const { return stoppedWithinStep_; }
  bool takeStopWithinStep() { return std::exchange(stoppedWithinStep_, false); }
  // The time at which the last step ended, if `until` has just shortened it.
  std::optional<double> takeShortLastStep() { return std::exchange(shortStepEnd_, {}); }

  // Takes a frame of steps, or fewer at the end of the run, and makes the changes scheduled among
  // them. The back end may still be working when this returns.
  void advance(int steps);
  void advanceFrame() { advance(options().settings.substeps); }
  // In place of `steps` and `until`. With neither, the run has no end.
  void setEnd(std::optional<std::int64_t> steps, std::optional<double> until);

  [[nodiscard]] Platforms& platforms() const { return platforms_; }
  [[nodiscard]] Backend& backend() const { return *backend_; }

 private:
  void takeUpProgress();
  void noteChoiceOfTree();
  void checkSchedule();
  void countChange();
  void convertTo(Options next);
  void switchTo(const Plan& plan, bool twinned);
  bool editInPlace(const WorldEdit& edit);
  RunSpec edited(const WorldEdit& edit);
  std::vector<std::int64_t> prepareEdit(WorldEdit& edit);
  std::vector<std::int64_t> makeEdit(WorldEdit edit);
  void countEdit(const WorldEdit& edit);
  void startCuedMotions();
  void landAt(double time);
  void pullHeldBody();
  void goBackTo(const SavedRun& saved, Options options);
  std::unique_ptr<Engine> rivalFor(const Options& own);
  void takeOn(std::unique_ptr<Engine> rival);
  void dropRival();
  void advanceRival();
  void measureBothSides();
  RunSpec present();
  void reload(RunSpec scene, std::vector<ForceFunction> forces);
  void noteEdit();
  void replaceBackend(std::unique_ptr<Backend> next);
  void advanceTwin(double dt);
  [[nodiscard]] std::int64_t exchangeInterval() const;
  [[nodiscard]] std::int64_t gaugeInterval() const;
  [[nodiscard]] std::int64_t stepsToNextService() const;
  void serveScene(double span);
  void exchangeGrains();
  void removeAbsorbed();
  [[nodiscard]] std::int64_t escapeInterval() const;
  void removeEscapers();
  void passEmptyTime(double span);
  void logGauges();
  void takeSteps(int count, std::int64_t frame);
  void stepTo(double end, std::int64_t frame);

  Platforms& platforms_;
  SceneData spareScene_;  // the memory for the next edit
  std::unique_ptr<Twin> twin_;
  std::unique_ptr<Engine> rival_;
  double comparesAtMs_ = 0;
  std::optional<double> landing_;
  std::optional<double> shortStepEnd_;
  bool toldOfTree_ = false;
  bool toldOfFullInlet_ = false;
};

}  // namespace lockstep
