#pragma once

#include <cmath>

#include "gpu/runtime/handles.cuh"
#include "sim/core/timing.hpp"

namespace lockstep::gpu {

// Gives an event's time by the host's clock. Events only know the time between them, so one is
// recorded on an idle stream while the host watches for it. That is right to a few microseconds.
class DeviceClock {
 public:
  DeviceClock() { tryToAnchor(HUGE_VAL); }

  // Of an event that has happened.
  double hostMsOf(const Event& event) {
    // The two clocks drift apart. A busy GPU may not answer at once, and is not waited for.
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
