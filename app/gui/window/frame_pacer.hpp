#pragma once

#include <algorithm>

namespace lockstep::gui {

// A Wayland compositor holds back the refreshes of a window that cannot be seen, and does not say
// so. A swap that waits for one then takes for ever, or a second under XWayland. Wayland does not
// tear, so there the swaps never wait, and the clock sets the pace. Takes WAYLAND_DISPLAY.
inline bool pacesByClock(const char* waylandDisplay) {
  return waylandDisplay != nullptr && waylandDisplay[0] != '\0';
}

class FramePacer {
 public:
  // How long a frame that is ready now should wait. A late one does not hurry the next.
  double waitMs(double nowMs, double periodMs) {
    dueMs_ = std::max(dueMs_ + periodMs, nowMs);
    return dueMs_ - nowMs;
  }

 private:
  double dueMs_ = 0;
};

}  // namespace lockstep::gui
