#include "app/measure/step_trial.hpp"

#include <algorithm>

namespace lockstep {
namespace {

std::unique_ptr<Backend> loadBare(const Platform& platform, Settings settings, const World& world) {
  settings.instruments = false;
  return platform.load(world, settings);
}

}  // namespace

StepTrial::StepTrial(const Platform& platform, Settings resolved, const World& start)
    : backend_(loadBare(platform, std::move(resolved), start)),
      firstStepMs_(msPerStep(1, 1)),
      afterOneStep_(start) {
  backend_->download(afterOneStep_);
}

double StepTrial::msPerStep(int stepsPerFrame, int frames) {
  Stopwatch stopwatch;
  for (int frame = 0; frame < frames; ++frame) backend_->advance(stepsPerFrame, frame);
  backend_->finish();
  const double ms = stopwatch.lap();
  backend_->takeTimeReports();
  return ms / stepsPerFrame / frames;
}

Timing StepTrial::time(int stepsPerFrame, const Effort& effort) {
  if (firstStepMs_ > slowMs) return timingOf({firstStepMs_});
  constexpr double sampleMs = 10;
  // With contact, the work depends on the state, so each variant has to take the very same steps.
  const int frames =
      afterOneStep_.isRigid()
          ? 2
          : static_cast<int>(std::clamp(sampleMs / firstStepMs_ / stepsPerFrame, 1.0, 100.0));
  return sampleTimes(effort, [&] { return msPerStep(stepsPerFrame, frames); });
}

World afterSteps(const Platform& platform, Settings resolved, World world, int steps) {
  const std::unique_ptr<Backend> backend = loadBare(platform, std::move(resolved), world);
  backend->advance(steps, 0);
  backend->download(world);
  return world;
}

}  // namespace lockstep
