// The start of a pass: keys, clicks and dropped files become actions.
#include <GLFW/glfw3.h>

#include "app/gui/keys.hpp"
#include "app/gui/main_loop.hpp"

namespace lockstep::gui {

FrameInput MainLoop::takeInput() {
  // Signals and the writer threads cannot end a wait for events, so a resting loop looks this
  // often.
  constexpr double restSeconds = 0.1;
  const bool resting = run_.idle() && !lively() && actions_.empty();
  if (window_.pollEvents(resting ? restSeconds : 0) || !window_.input().empty()) {
    redraws_ = framesToSettle;
  } else if (measuring()) {
    redraws_ = 0;
  }
  if (resting) {
    frameClock_.lap();
    animatedAtMs_ = hostClockMs();
  }
  if (const std::vector<std::string> dropped = window_.takeDroppedFiles(); !dropped.empty())
    actions_.emplace_back(command::Open{dropped.front()});

  // Frames of the panels are cheap when they are not drawn, so a slow picture holds no click up.
  InputQueue& queue = window_.input();
  for (;;) {
    const bool typing = ImGui::GetIO().WantTextInput;
    FrameInput input = queue.takeFrame(typing);
    if (input.shortcut) takeShortcut(*input.shortcut, typing);
    if (queue.empty() || !actions_.empty()) return input;
    layOutPanels(input);
    if (!actions_.empty()) return {};
  }
}

void MainLoop::takeShortcut(const KeyEvent& key, bool typing) {
  // Escape leaves a field, and closes the dialog if the field is in that.
  const bool heard = key.key == GLFW_KEY_ESCAPE ? panels_.browsing() || !typing
                                                : key.key == GLFW_KEY_F12 || !panels_.browsing();
  if (std::optional<Action> action = actionFor(key); action && heard)
    actions_.push_back(std::move(*action));
}

}  // namespace lockstep::gui
