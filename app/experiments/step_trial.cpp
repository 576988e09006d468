#include "app/experiments/step_trial.hpp"

#include <algorithm>

namespace lockstep {
namespace {

std::unique_ptr<Backend> loadBare(const Platform& platform, Settings settings, const World& world) {
  settings.instruments = false;
  return platform.load(world, settings);
}

}  // namespace

double msPerStep(Backend& backend, int stepsPerFrame, int frames) {
  Stopwatch stopwatch;
  for (int frame = 0; frame < frames; ++frame) backend.advance(stepsPerFrame, frame);
  backend.finish();
  const double ms = stopwatch.lap();
  backend.takeTimeReports();
  return ms / stepsPerFrame / frames;
}

StepTrial::StepTrial(const Platform& platform, Settings resolved, const World& start)
    : backend_(loadBare(platform, std::move(resolved), start)),
      firstStepMs_(msPerStep(*backend_, 1)),
      afterOneStep_(start) {
  backend_->download(afterOneStep_);
}

Timing StepTrial::time(int stepsPerFrame, const Effort& effort) {
  if (firstStepMs_ > slowMs) return timingOf({firstStepMs_});
  // The first step may have paid for loading its kernels.
  const double roughMs = msPerStep(*backend_, 1);
  if (roughMs > slowMs / 4) return timingOf({firstStepMs_, roughMs});
  const auto fitting = [&](double ms, int most) {
    return static_cast<int>(std::clamp(ms / roughMs, 1.0, 1.0 * most));
  };
  // Launch overhead is negligible in a frame of 100 ms, so a longer one would only waste time.
  const int steps = fitting(100, stepsPerFrame);
  // With contact, the work depends on the state, so the variants should take the very same steps.
  const int frames = afterOneStep_.isRigid() ? 2 : fitting(10.0 / steps, 100);
  return sampleTimes(effort, [&] { return msPerStep(*backend_, steps, frames); });
}

World afterSteps(const Platform& platform, Settings resolved, World world, int steps) {
  const std::unique_ptr<Backend> backend = loadBare(platform, std::move(resolved), world);
  backend->advance(steps, 0);
  backend->download(world);
  return world;
}

}  // namespace lockstep
