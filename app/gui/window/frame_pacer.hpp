#pragma once

#include <algorithm>

namespace lockstep::gui {

// Whether to pace frames by the clock instead of vsync, given the value of WAYLAND_DISPLAY.
// A Wayland compositor silently stops refreshing a hidden window, so a swap that waits for vsync
// blocks forever, or for a second under XWayland. Wayland does not tear, so swaps need not wait.
inline bool pacesByClock(const char* waylandDisplay) {
  return waylandDisplay != nullptr && waylandDisplay[0] != '\0';
}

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
