// What the project's own programs need beside the public Simulation. It is not installed.
#pragma once

#include "engine/engine.hpp"
#include "engine/kernels/user_kernels.hpp"
#include "lockstep/simulation.hpp"

namespace lockstep {

// The settings as the user's layer. Throws InputError for a name or a value that is wrong.
Layer layerFrom(const std::vector<Setting>& settings);
SettingValue settingValueOf(const Assignment& assignment);
inline Setting settingOf(const Assignment& change) {
  return {std::string(change.name()), change.text()};
}

// Loads an input with what the user has typed, and so with the kernels' files that this names. It
// puts their rows' names into `typed`, so that a restart compiles nothing.
template <class Input>
RunSpec loadAsTyped(const Input& input, Layer& typed, Platforms& platforms) {
  std::vector<std::string> notes;
  const auto device = static_cast<int>(typed.get<std::int64_t>("device").value_or(0));
  typed = withUserKernels(typed, platforms, device, notes);
  RunSpec scene = loadScene(input, typed, platforms);
  scene.notes.insert(scene.notes.end(), notes.begin(), notes.end());
  return scene;
}

struct SimulationAccess {
  // Unlike the public constructors, it leaves the options that write files to the caller. The
  // platforms must outlive the simulation.
  static Simulation start(Platforms& platforms, RunSpec scene);
  // The same, short of the edits that are scheduled for step 0.
  static Simulation load(Platforms& platforms, RunSpec scene);
  // Throws InputError while one of the simulation's forces runs.
  static Readout& readoutOf(Simulation& simulation);
  // From now on, `loop` queues the steps of each call, until the simulation is at its end. It runs
  // in a CancellationScope of the call's StopRequest.
  static void stepWith(Simulation& simulation, std::function<void()> loop);
  // For the window, which steps and changes it through a History.
  static Engine& engineOf(Simulation& simulation);
};

}  // namespace lockstep
