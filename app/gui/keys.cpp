#include "app/gui/keys.hpp"

#include <GLFW/glfw3.h>

#include <array>

namespace lockstep::gui {

std::span<const KeyBinding> keyBindings() {
  static const auto table = std::to_array<KeyBinding>({
      {GLFW_KEY_SPACE, "Space", "Pause or go on", command::TogglePause{}},
      {GLFW_KEY_PERIOD, "Period", "Take one step", command::StepOnce{}, true},
      {GLFW_KEY_R, "R", "Restart the scene", command::Restart{}},
      {GLFW_KEY_K, "K", "Next kernel; Shift goes back", command::Cycle{"kernel", 1}},
      {GLFW_KEY_Y, "Y", "Next sync strategy; Shift goes back", command::Cycle{"sync", 1}},
      {GLFW_KEY_L, "L", "Next solver; Shift goes back", command::Cycle{"solver", 1}},
      {GLFW_KEY_HOME, "Home", "Reset the camera", ViewAction::resetCamera},
      {GLFW_KEY_TAB, "Tab", "Hide or show the panels", ViewAction::togglePanels},
      {GLFW_KEY_F12, "F12", "Save a screenshot", ViewAction::screenshot},
      {GLFW_KEY_F10, "F10", "Start or stop recording a video", ViewAction::toggleRecording},
      {GLFW_KEY_F1, "F1", "Show or hide this help", ViewAction::toggleHelp},
  });
  return table;
}

void addActionFor(KeyPress press, Actions& actions) {
  for (const KeyBinding& binding : keyBindings()) {
    if (binding.key != press.key || (press.repeated && !binding.repeats)) continue;
    Action& action = actions.emplace_back(binding.action);
    auto* const cycle = std::get_if<command::Cycle>(std::get_if<Command>(&action));
    if (cycle != nullptr && press.shift) cycle->direction = -1;
  }
}

}  // namespace lockstep::gui
