#pragma once

#include <functional>

#include "app/control/results.hpp"

namespace lockstep::gui {

// Opens the window, and returns once it has closed and the outputs are written.
Summary runWindow(const std::string& input, const Assignments& user);

// Calls `probe` with a window's OpenGL context current, or throws why there can be none.
std::string inHiddenWindow(const std::function<std::string()>& probe);

}  // namespace lockstep::gui
