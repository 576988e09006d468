#pragma once

#include "sim/core/timing.hpp"

namespace lockstep {

// The parts of a step that a back end supplies.
template <class Real>
class StepParts {
 public:
  virtual ~StepParts() = default;
  // Sets each body's acceleration to that of mutual gravity.
  virtual void computeForces() = 0;

  // Returns false to leave the first kick and the drift to the executor.
  virtual bool driftElsewhere() { return false; }
  // The places to time a stage, or to wait for it.
  virtual void beginStage(Stage stage) = 0;
  virtual void endStage() = 0;

  template <class Work>
  void inStage(Stage stage, Work work) {
    beginStage(stage);
    work();
    endStage();
  }
};

}  // namespace lockstep
