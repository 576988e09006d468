// What is behind a public Simulation, for the project's own Python package. It is not installed.
#pragma once

#include "engine/engine.hpp"
#include "lockstep/simulation.hpp"

namespace lockstep {

// The settings as the user's layer. Throws InputError for a name or a value that is wrong.
Layer layerFrom(const std::vector<Setting>& settings);
SettingValue settingValueOf(const Assignment& assignment);

struct SimulationAccess {
  using Loader = std::function<RunSpec(Platforms&)>;

  // Unlike the public constructors, it leaves the options that write files to the caller.
  static Simulation open(const Loader& load, ProgressCallback tellProgress = nullptr);
  // Throws InputError while one of the simulation's forces runs.
  static Engine& engineOf(Simulation& simulation);
  static Platforms& platformsOf(Simulation& simulation);
  // From now on, `loop` takes the steps of each call, to the end that the engine then has. It runs
  // in a CancellationScope of the call's StopRequest.
  static void stepWith(Simulation& simulation, std::function<void()> loop);
  // That of Measurements, without the measuring.
  static double msPerStep(Simulation& simulation);
};

}  // namespace lockstep
