#include "app/gui/window/keys.hpp"

#include <GLFW/glfw3.h>

#include <array>

namespace lockstep::gui {

std::span<const KeyBinding> keyBindings() {
  using enum KeyGroup;
  using enum KeyBinding::Manner;
  // clang-format off
  static const std::vector<KeyBinding> table({
    {run, GLFW_KEY_SPACE, "Space", "Pause or resume", command::TogglePause{}},
    {run, GLFW_KEY_PERIOD, "Period", "Take one step", command::StepOnce{}, repeating},
    {run, GLFW_KEY_R, "R", "Restart the scene", command::Restart{}},
    {run, GLFW_KEY_ENTER, "Enter", "Use a slow variant anyway", ViewAction::confirm},
    {run, GLFW_KEY_KP_ENTER, "", "", ViewAction::confirm},
    {run, GLFW_KEY_LEFT, "Left Right", "Rewind, or step in a series", command::Seek{-1, true}, repeating},
    {run, GLFW_KEY_RIGHT, "", "", command::Seek{1, true}, repeating},
    {run, GLFW_KEY_P, "P", "Play a series, or stop", ViewAction::togglePlayback},
    {edit, GLFW_KEY_H, "H", "Edit page, then the next tool", PanelAction::nextTool},
    {edit, GLFW_KEY_X, "X", "Throw a ball at the pointer", ViewAction::throwBall},
    {edit, GLFW_KEY_T, "T", "Turn the hourglass over", command::TurnOver{}},
    {edit, GLFW_KEY_D, "Ctrl+D", "Copy what is selected", ViewAction::copySelected, withControl},
    {edit, GLFW_KEY_DELETE, "Delete", "Delete what is selected", ViewAction::removeSelected},
    {edit, GLFW_KEY_Z, "Ctrl+Shift+Z", "Redo", command::Redo{}, withControlAndShift},
    {edit, GLFW_KEY_Z, "Ctrl+Z", "Undo, or the last run", command::Undo{}, withControl},
    {edit, GLFW_KEY_Y, "", "", command::Redo{}, withControl},

    {variants, GLFW_KEY_K, "K", "Next kernel", command::Cycle{"kernel", 1}},
    {variants, GLFW_KEY_Y, "Y", "Next sync strategy", command::Cycle{"sync", 1}},
    {variants, GLFW_KEY_L, "L", "Next solver", command::Cycle{"solver", 1}},
    {variants, GLFW_KEY_U, "U", "Next reduction", command::Cycle{"reduce", 1}},
    {variants, GLFW_KEY_B, "B", "Next block size", command::Cycle{"block-size", 1}},
    {variants, GLFW_KEY_C, "C", "Compare all, or stop", ToggleCompare{}},
    {variants, GLFW_KEY_S, "S", "Compare solvers, or stop", ToggleSolverComparison{}},
    {variants, GLFW_KEY_F6, "F6", "Read or write the code", PanelAction::toggleCode},
    {variants, GLFW_KEY_F7, "F7", "Lessons and exercises", SidePage::learn},

    {camera, GLFW_KEY_A, "A", "Frame all bodies", ViewAction::frameAll},
    {camera, GLFW_KEY_HOME, "Home", "Reset the camera", ViewAction::resetCamera},
    {camera, GLFW_KEY_G, "G", "Follow the body, or stop", ViewAction::toggleFollow},
    {camera, GLFW_KEY_W, "W", "Turntable on or off", ViewAction::toggleTurntable},

    {camera, GLFW_KEY_Q, "Q", "Automatic camera on or off", command::Cycle{"auto-camera", 1}},
    {camera, GLFW_KEY_N, "N", "Set a keyframe", ViewAction::addKeyframe},
    {picture, GLFW_KEY_O, "O", "Next colouring", command::Cycle{"color", 1}},
    {picture, GLFW_KEY_D, "D", "Dark matter on or off", command::Cycle{"dark-matter", 1}},
    {picture, GLFW_KEY_Z, "Z", "Next cutting plane", command::Cycle{"cut", 1}},
    {picture, GLFW_KEY_V, "V", "Bodies, forces or contacts", command::Cycle{"show", 1}},
    {picture, GLFW_KEY_F12, "F12", "Save a screenshot", ViewAction::screenshot},
    {picture, GLFW_KEY_F10, "F10", "Record, or stop", ViewAction::toggleRecording},
    {picture, GLFW_KEY_F9, "F9", "Record PNG frames", ViewAction::recordFrames},

    {files, GLFW_KEY_F8, "F8", "Gallery of scenes, lessons", PanelAction::toggleGallery},
    {files, GLFW_KEY_O, "Ctrl+O", "Open", PanelAction::browseToOpen, withControl},
    {files, GLFW_KEY_S, "Ctrl+S", "Save as", PanelAction::browseToSave, withControl},
    {files, GLFW_KEY_C, "Ctrl+C", "Copy as command line", ViewAction::copyCommandLine, withControl},
    {files, GLFW_KEY_F5, "F5", "Save a checkpoint", command::SaveCheckpoint{}},
    {files, GLFW_KEY_E, "E", "Export the contacts", command::ExportContacts{}},
    {files, GLFW_KEY_E, "Ctrl+E", "Export the instrument", ViewAction::exportInstrument, withControl},
    {files, GLFW_KEY_Q, "Ctrl+Q", "Quit", ViewAction::quit, withControl},

    {panels, GLFW_KEY_F, "Ctrl+F", "Search commands, options", PanelAction::search, withControl},
    {panels, GLFW_KEY_F11, "F11", "Full screen on or off", ViewAction::toggleFullScreen},
    {panels, GLFW_KEY_TAB, "Tab", "Hide or show the panels", PanelAction::togglePanels},
    {panels, GLFW_KEY_F2, "F2 F3 F4", "Simulation, View, Capture", SidePage::simulation},
    {panels, GLFW_KEY_F3, "", "", SidePage::view},
    {panels, GLFW_KEY_F4, "", "", SidePage::capture},
    {panels, GLFW_KEY_1, "1\u20139", "Choose an instrument", Panel::frames},
    {panels, GLFW_KEY_I, "I", "Collapse the instruments", PanelAction::toggleInstruments},
    {panels, GLFW_KEY_F, "F", "Freeze the timeline", PanelAction::toggleFreeze},
    {panels, GLFW_KEY_M, "M", "Earlier messages", PanelAction::toggleMessages},
    {panels, GLFW_KEY_ESCAPE, "Esc", "Close, or cancel a slow step", ViewAction::dismiss},
    {panels, GLFW_KEY_F1, "F1", "This list", PanelAction::toggleHelp},
  });
  // clang-format on
  return table;
}

std::optional<Action> actionFor(const KeyEvent& key) {
  if ((key.modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) return std::nullopt;
  const bool control = (key.modifiers & GLFW_MOD_CONTROL) != 0;
  const int digit = key.meaning - GLFW_KEY_1;
  if (!control && digit >= 0 && digit <= static_cast<int>(Panel::measures)) return Panel(digit);
  for (const KeyBinding& binding : keyBindings()) {
    if (binding.key != key.meaning || control != (binding.manner >= KeyBinding::withControl) ||
        (binding.manner == KeyBinding::withControlAndShift &&
         (key.modifiers & GLFW_MOD_SHIFT) == 0) ||
        (key.action == GLFW_REPEAT && binding.manner != KeyBinding::repeating))
      continue;
    Action action = binding.action;
    auto* const cycle = std::get_if<command::Cycle>(std::get_if<Command>(&action));
    if (cycle != nullptr && (key.modifiers & GLFW_MOD_SHIFT) != 0) cycle->direction = -1;
    return action;
  }
  return std::nullopt;
}

}  // namespace lockstep::gui
