#pragma once

#include <cmath>

#include "gpu/runtime/handles.cuh"
#include "sim/core/timing.hpp"

namespace lockstep::gpu {

// Converts an event's time to the host's clock. CUDA gives only the time between two events, so an
// anchor event is recorded on an idle stream while the host polls for it. That is accurate to a few
// microseconds.
class DeviceClock {
 public:
  DeviceClock() { tryToAnchor(HUGE_VAL); }

  // The event must have completed.
  double hostMsOf(const Event& event) {
    // The two clocks drift apart, so the anchor is renewed. If the GPU is too busy to answer at
    // once, the old one is kept.
    if (hostClockMs() - lastTryMs_ > 200) tryToAnchor(0.05);
    return anchorMs_ + millisecondsBetween(anchor_, event);
  }

 private:
  void tryToAnchor(double patienceMs) {
    Event event = makeEvent();
    lastTryMs_ = hostClockMs();
    check(cudaEventRecord(event.get(), idle_.get()));
    for (bool happened = false; !happened;) {
      happened = hasHappened(event);
      if (hostClockMs() - lastTryMs_ > patienceMs) return;
    }
    anchorMs_ = hostClockMs();
    anchor_ = std::move(event);
  }

  Stream idle_ = makeStream();
  Event anchor_;
  double anchorMs_ = 0;
  double lastTryMs_ = 0;
};

}  // namespace lockstep::gpu
