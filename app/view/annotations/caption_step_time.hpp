#pragma once

#include "app/session/timing/timing_history.hpp"

namespace lockstep {

// The step time shown in the caption: the median over the frames since the last change of variant.
// It is updated only every third of a second, so that it can be read.
class CaptionStepTime {
 public:
  // Call after a frame's times have been credited to the history.
  void measure(const Readout& simulation, const TimingHistory& history);
  // In place of that, for a time that is measured elsewhere.
  void offer(double ms);
  void age(double seconds) { heldSeconds_ += seconds; }
  // 0 if no step has been timed since the switch.
  [[nodiscard]] double ms() const { return ms_; }

 private:
  double ms_ = 0;
  double heldSeconds_ = 0;
};

}  // namespace lockstep
