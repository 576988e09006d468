// What keys and panels can ask for.
#pragma once

#include <glm/glm.hpp>

#include <variant>
#include <vector>

#include "app/gui/panels/layout.hpp"
#include "app/session/notice.hpp"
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
  toggleGallery,
  search,
  nextTool,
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
  removeSelected,
  copySelected,
  togglePlayback,
  addKeyframe,
  toggleFullScreen,
  resetToDefaults,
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
struct BeginLesson {
  std::size_t lesson;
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
                            ToggleSolverComparison, ClearTable, PinBaseline, BeginLesson, Notice,
                            SaveAs, NewKernel, SaveKernel, ShowSource, ShowRecording>;
using Actions = std::vector<Action>;

}  // namespace lockstep::gui
