// What keys and panels can ask for.
#pragma once

#include <variant>
#include <vector>

#include "app/control/live_run.hpp"

namespace lockstep::gui {

enum class ViewAction { togglePanels, toggleHelp, screenshot, toggleRecording, resetCamera };

using Action = std::variant<Command, ViewAction>;
using Actions = std::vector<Action>;

}  // namespace lockstep::gui
