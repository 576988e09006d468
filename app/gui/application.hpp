#pragma once

#include <functional>

#include "app/session/outputs/results.hpp"

namespace lockstep::gui {

// Opens the window, and returns once it has closed and the outputs are written. A summary takes
// about as long as a step, so there is none unless `report` is given.
void runWindow(const std::string& input, const Layer& user,
               const std::function<void(const Summary&)>& report);

// Calls `probe` with a window's OpenGL context current, or throws why there can be none.
std::string inHiddenWindow(const std::function<std::string()>& probe);

}  // namespace lockstep::gui
