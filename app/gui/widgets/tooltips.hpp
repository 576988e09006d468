// Tooltips wait for the pointer to rest, so that they do not flicker on its way across the panels.
#pragma once

#include <string_view>

#include "app/gui/window/input_queue.hpp"

namespace lockstep::gui {

// For the last widget, even if it is greyed out. The hint is its key or its flag.
void explain(std::string_view text, std::string_view unavailableReason = {},
             std::string_view hint = {});
// At once, for the value under the pointer.
void readOut(std::string_view text, std::string_view unavailableReason = {},
             std::string_view hint = {});

class TooltipClock {
 public:
  // At the start of each frame, before any call of `explain`.
  void tick(const FrameInput& input, double now);
  // When one will be due, if the pointer stays where it is.
  [[nodiscard]] std::optional<double> dueAt() const;
  // Whether to show the one that the pointer is on.
  bool admits();

 private:
  std::optional<double> restingSince_;  // empty from a click or a key until the next motion
  bool showing_ = false;
  bool asked_ = false;
};

}  // namespace lockstep::gui
