#pragma once

#include "app/cli/drawing.hpp"
#include "app/session/autosave/autosave.hpp"
#include "engine/library/access.hpp"

namespace lockstep::cli {

// Steps a simulation with no window, and writes the files that its options name. They must have
// passed requireWritableOutputs. The simulation must not step once this is gone.
class BatchRun {
 public:
  BatchRun(Simulation& simulation, AutosavePlan saving);

  // Without the video, once that is finished.
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] bool draws() const {
    return !options_.screenshot.empty() || !options_.video.empty();
  }

  // To the simulation's end, or until it has taken so many frames in all. If a step fails or is
  // cancelled, it still writes the files, from the last good state, and then throws. `starting` is
  // called once nothing is left that could refuse the run.
  void runToEnd(
      std::optional<std::int64_t> frames, const std::function<void()>& starting = [] {});
  // The same, where a window takes the steps, the pictures and the timings.
  void runIn(const std::function<void()>& window);

  Summary summary();

 private:
  void follow();
  void advanceToEnd(std::optional<std::int64_t> frames, HeadlessRenderer* renderer);
  void tellNotes();

  Simulation& simulation_;
  Readout& readout_;
  Options options_;
  OutputWriter outputWriter_;
  Autosave autosave_;
  TimingHistory history_;
  std::optional<std::string> transfer_;
  std::int64_t frames_ = 0;
  bool follows_ = false;
};

// For a kernel or an FCLIB problem, throws an InputError that says what to do with it.
void requireBodies(const std::string& input);

// Runs a scene to its end with no window. OpenGL is touched only if pictures were asked for. After
// a failed step or Ctrl-C it still writes its outputs, from the last good state, and then throws.
Summary runBatch(const std::string& input, Layer user);

}  // namespace lockstep::cli
