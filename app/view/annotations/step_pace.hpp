#pragma once

#include "app/session/timing/timing_history.hpp"

namespace lockstep {

// The time of a step, as a caption gives it: the median of the frames since the last switch. A
// figure that changed in every frame could not be read, so it holds for a third of a second.
class StepPace {
 public:
  // After a frame's times have been credited.
  void measure(const Engine& simulation, const TimingHistory& history);
  void age(double seconds) { heldSeconds_ += seconds; }
  // 0 if no step has been timed since the switch.
  [[nodiscard]] double ms() const { return ms_; }

 private:
  double ms_ = 0;
  double heldSeconds_ = 0;
};

}  // namespace lockstep
