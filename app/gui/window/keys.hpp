// The keyboard shortcuts.
#pragma once

#include <span>

#include "app/gui/actions.hpp"
#include "app/gui/window/input_queue.hpp"

namespace lockstep::gui {

enum class KeyGroup { run, edit, variants, camera, picture, files, panels };

struct KeyBinding {
  enum Manner { once, repeating, withControl, withControlAndShift };

  KeyGroup group;
  int key;
  std::string_view label;  // empty if an earlier row's label covers this key too
  std::string_view help;
  Action action;
  Manner manner = once;
};

std::span<const KeyBinding> keyBindings();
std::optional<Action> actionFor(const KeyEvent& key);

}  // namespace lockstep::gui
