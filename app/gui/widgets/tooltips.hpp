// Tooltips appear only once the pointer rests, so that they do not flicker as it crosses the
// panels.
#pragma once

#include <string_view>

#include "app/gui/window/input_queue.hpp"

namespace lockstep::gui {

// Gives the last widget a tooltip, even if it is disabled. `hint` is its shortcut or flag.
void explain(std::string_view text, std::string_view unavailableReason = {},
             std::string_view hint = {});
// Shows a tooltip without delay, for the value under the pointer.
void readOut(std::string_view text, std::string_view unavailableReason = {},
             std::string_view hint = {});

class TooltipClock {
 public:
  // At the start of each frame, before any call of `explain`.
  void tick(const FrameInput& input, double now);
  // The time at which a tooltip will appear, if the pointer stays where it is.
  [[nodiscard]] std::optional<double> dueAt() const;
  // Whether the hovered widget's tooltip should be shown now.
  bool admits();

 private:
  std::optional<double> restingSince_;  // reset by a click or a key, until the pointer moves again
  bool showing_ = false;
  bool asked_ = false;
};

}  // namespace lockstep::gui
