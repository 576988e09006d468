#pragma once

#include "engine/readout.hpp"
#include "engine/twin.hpp"

namespace lockstep {

// All that a run has come to, in memory.
struct SavedRun {
  RunSpec scene;
  Clock clock;
  std::size_t changesMade;
  Diagnostics baseline;
  ContactReport contact;
  std::vector<ForceFunction> forces;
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
  std::vector<std::int64_t> edit(BodyEdit edit);
  // In place of the earlier ones.
  void setForces(std::vector<ForceFunction> forces);

  SavedRun save();
  // The run goes on from there with the same bits, and with the options and forces that it had.
  void restore(const SavedRun& saved);

  // Starts the motions that wait for a cue. Throws InputError if the scene has none.
  void turn();
  // Computes the forces again, which otherwise follow a change of kernel or theta a step later.
  void refreshForces();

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
  bool editInPlace(const BodyEdit& edit);
  RunSpec edited(const BodyEdit& edit);
  std::vector<std::int64_t> prepareEdit(BodyEdit& edit);
  void countEdit();
  RunSpec present();
  void reload(RunSpec scene, std::vector<ForceFunction> forces);
  void noteEdit();
  void replaceBackend(std::unique_ptr<Backend> next);
  void advanceTwin(double dt);
  void makeScheduledChanges();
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
  void stepToEndTime(std::int64_t frame);

  Platforms& platforms_;
  SceneData spareScene_;  // the memory for the next edit
  std::unique_ptr<Twin> twin_;
  bool toldOfTree_ = false;
  bool toldOfFullInlet_ = false;
};

}  // namespace lockstep
