#pragma once

#include <span>

#include "app/gui/actions.hpp"
#include "app/gui/window.hpp"
#include "render/camera.hpp"

namespace lockstep::gui {

struct KeyBinding {
  int key;
  std::string_view label;
  std::string_view help;
  Action action;
  bool repeats = false;
};

std::span<const KeyBinding> keyBindings();
void addActionFor(KeyPress press, Actions& actions);

// By the mouse, unless a panel has it.
void steer(render::Camera& camera);

}  // namespace lockstep::gui
