#pragma once

#include <algorithm>

namespace lockstep::gui {

// Paces frames by the clock instead of vsync. A Wayland compositor silently stops refreshing a
// hidden window, so a swap that waits for vsync blocks forever, or for a second under XWayland.
// Wayland does not tear, so swaps need not wait.
class FramePacer {
 public:
  // How long a frame that is ready now should wait. A late frame does not shorten the next period.
  double waitMs(double nowMs, double periodMs) {
    dueMs_ = std::max(dueMs_ + periodMs, nowMs);
    return dueMs_ - nowMs;
  }

 private:
  double dueMs_ = 0;
};

}  // namespace lockstep::gui
