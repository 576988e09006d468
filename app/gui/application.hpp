#pragma once

#include <functional>

#include "app/session/outputs/results.hpp"
#include "lockstep/simulation.hpp"

namespace lockstep::gui {

// Opens the window, and returns once it has closed and the outputs are written. A summary takes
// about as long as a step, so there is none unless `report` is given.
void runWindow(const std::string& given, Layer user,
               const std::function<void(const Summary&)>& report);

// The same on a program's simulation, with `options` for the window's own: its size, its pictures
// and its timings. Session says what becomes of the simulation.
void runWindowOn(Simulation& simulation, Platforms& platforms, const Layer& user,
                 const Options& options);

// Calls `probe` with a window's OpenGL context current, or throws why there can be none.
std::string inHiddenWindow(const std::function<std::string()>& probe);

}  // namespace lockstep::gui
