#include "app/gui/input_reader.hpp"

#include <GLFW/glfw3.h>

#include "app/gui/window/keys.hpp"

namespace lockstep::gui {

bool InputReader::poll(bool resting) {
  // Signals and the writer threads cannot interrupt the wait, so the timeout is short.
  constexpr double restSeconds = 0.1;
  return window_.pollEvents(resting ? restSeconds : 0) || !window_.input().empty();
}

FrameInput InputReader::take(const std::function<void(const FrameInput&)>& layOutPanels) {
  if (const std::vector<std::string> dropped = window_.takeDroppedFiles(); !dropped.empty())
    actions_.emplace_back(command::Open{dropped.front()});

  InputQueue& queue = window_.input();
  for (;;) {
    const bool typing = ImGui::GetIO().WantTextInput || panels_.editing();
    FrameInput input = queue.takeFrame(typing);
    if (input.shortcut) takeShortcut(*input.shortcut, typing);
    if (queue.empty() || !actions_.empty()) return input;
    layOutPanels(input);
    if (!actions_.empty()) return {};
  }
}

void InputReader::takeShortcut(const KeyEvent& key, bool typing) {
  // The file browser blocks all shortcuts but F12 and Escape. Outside the browser, Escape in a text
  // field only leaves that field.
  const bool heard = key.key == GLFW_KEY_ESCAPE ? panels_.browsing() || !typing
                                                : key.key == GLFW_KEY_F12 || !panels_.browsing();
  if (std::optional<Action> action = actionFor(key); action && heard)
    actions_.push_back(std::move(*action));
}

}  // namespace lockstep::gui
