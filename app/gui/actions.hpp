// What keys and panels can ask for.
#pragma once

#include <glm/glm.hpp>

#include <variant>
#include <vector>

#include "app/gui/panels/layout.hpp"
#include "app/session/session.hpp"
#include "app/workbench/sources.hpp"
#include "app/workbench/workbench.hpp"

namespace lockstep::gui {

// These change nothing but the panels.
enum class PanelAction {
  togglePanels,
  toggleInstruments,
  toggleCode,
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
  resume,
  exportInstrument,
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

struct NewKernel {
  std::string_view starter;
  KernelLanguage language;
};
struct SaveKernel {
  KernelDocument* document;
};
struct ShowSource {
  const VariantSource* source;
};
// The included one for that tab, at the part whose label holds the text. With no tab, the run
// itself.
struct ShowRecording {
  std::optional<Panel> tab{};
  std::string_view part{};
};

using Action = std::variant<Command, PanelAction, ViewAction, Panel, SidePage, ToggleCompare,
                            ToggleSolverComparison, ClearTable, PinBaseline, Inspect, SaveAs,
                            NewKernel, SaveKernel, ShowSource, ShowRecording>;
using Actions = std::vector<Action>;

}  // namespace lockstep::gui
