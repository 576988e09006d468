#pragma once

#include "app/experiments/statistics.hpp"
#include "sim/core/backend.hpp"

namespace lockstep {

// The wall-clock time per step, from the first launch until the last step is done.
double msPerStep(Backend& backend, int stepsPerFrame, int frames = 1);

// Loads a world on its own back end, without instruments, and takes one step, ready to be timed.
class StepTrial {
 public:
  StepTrial(const Platform& platform, Settings resolved, const World& start);

  [[nodiscard]] const World& afterOneStep() const { return afterOneStep_; }
  [[nodiscard]] double firstStepMs() const { return firstStepMs_; }
  [[nodiscard]] Backend& backend() const { return *backend_; }

  // Samples msPerStep, each time with enough frames to make the clock's overhead negligible.
  Timing time(int stepsPerFrame, const Effort& effort);

 private:
  std::unique_ptr<Backend> backend_;
  double firstStepMs_;
  World afterOneStep_;
};

// Loads the world, takes the steps as one frame, and returns the resulting world.
World afterSteps(const Platform& platform, Settings resolved, World world, int steps);

}  // namespace lockstep
