// What keys and panels can ask for.
#pragma once

#include <glm/glm.hpp>

#include <variant>
#include <vector>

#include "app/gui/panels/layout.hpp"
#include "app/session/session.hpp"

namespace lockstep::gui {

// These change nothing but the panels.
enum class PanelAction {
  togglePanels,
  toggleInstruments,
  toggleHelp,
  toggleMessages,
  toggleFreeze,
  browseToOpen,
  browseToSave
};

enum class ViewAction {
  screenshot,
  toggleRecording,
  recordFrames,
  resetCamera,
  frameAll,
  toggleTurntable,
  toggleFollow,
  followClicked,
  stopInspecting,
  dismiss,
  confirm,
  cancel,
  throwBall,
  exportSamples,
  copyCommandLine,
  quit
};

struct ToggleCompare {};
struct ToggleSolverComparison {};
struct ClearTable {};
struct PinBaseline {
  std::size_t configuration;
};
struct Inspect {
  glm::vec2 pixel;  // from the bottom left of a picture of `size` pixels
  glm::ivec2 size;
};
// The file's extension selects what is saved: a scene, a checkpoint or the bodies.
struct SaveAs {
  std::filesystem::path path;
};

using Action = std::variant<Command, PanelAction, ViewAction, Panel, SidePage, ToggleCompare,
                            ToggleSolverComparison, ClearTable, PinBaseline, Inspect, SaveAs>;
using Actions = std::vector<Action>;

}  // namespace lockstep::gui
