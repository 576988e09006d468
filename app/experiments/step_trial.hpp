#pragma once

#include "app/experiments/statistics.hpp"
#include "sim/core/backend.hpp"

namespace lockstep {

// A world on a back end of its own, without instruments, one step on and ready to be timed.
class StepTrial {
 public:
  StepTrial(const Platform& platform, Settings resolved, const World& start);

  [[nodiscard]] const World& afterOneStep() const { return afterOneStep_; }
  [[nodiscard]] double firstStepMs() const { return firstStepMs_; }
  [[nodiscard]] Backend& backend() const { return *backend_; }

  // Of a step, by the host's clock, from the first launch until the last step is done. A sample is
  // as many frames as it takes to hide the clock.
  Timing time(int stepsPerFrame, const Effort& effort);

 private:
  double msPerStep(int stepsPerFrame, int frames);

  std::unique_ptr<Backend> backend_;
  double firstStepMs_;
  World afterOneStep_;
};

// Loads the world, takes the steps as one frame, and downloads it.
World afterSteps(const Platform& platform, Settings resolved, World world, int steps);

}  // namespace lockstep
