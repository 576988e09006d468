#pragma once

#include <algorithm>
#include <utility>

#include "sim/core/timing.hpp"

namespace lockstep::gui {

// The main loop's timekeeping: how many redraws are pending, whether the worker thread is overdue,
// and how long frames take.
class RedrawPacer {
 public:
  // The panels take a few frames to settle after a change.
  void redrawUntilSettled() { redraws_ = framesToSettle; }
  void redrawOnce() { redraws_ = std::max(redraws_, 1); }
  void cancelRedraws() { redraws_ = 0; }
  [[nodiscard]] bool owesRedraw() const { return redraws_ > 0; }

  // Returns the seconds since the last draw, for animations.
  double beginDraw() {
    redraws_ = std::max(redraws_ - 1, 0);
    return sinceDraw_.lap() / 1e3;
  }
  // Returns the frame's length in milliseconds.
  double endFrame() { return sinceFrame_.lap(); }
  // Excludes the time spent waiting for input from both stopwatches.
  void endRest() {
    sinceDraw_.lap();
    sinceFrame_.lap();
  }

  void beginTurn() { turnBeganAtMs_ = hostClockMs(); }
  // Call after waiting for the worker. `goesOn` means that its turn took steps and more will
  // follow.
  void judgeTurn(bool stillBusy, bool goesOn) {
    constexpr double patienceMs = 400;
    const bool overdue = hostClockMs() - turnBeganAtMs_ > patienceMs;
    // After a late frame, assume that the next is late too, so that the notice does not flicker.
    const bool late = stillBusy ? overdue || stepIsLate_ : overdue && goesOn;
    if (std::exchange(stepIsLate_, late) != late) redrawOnce();
  }
  [[nodiscard]] bool stepIsLate() const { return stepIsLate_; }

 private:
  static constexpr int framesToSettle = 3;

  int redraws_ = framesToSettle;
  Stopwatch sinceDraw_;
  Stopwatch sinceFrame_;
  double turnBeganAtMs_ = 0;
  bool stepIsLate_ = false;
};

}  // namespace lockstep::gui
