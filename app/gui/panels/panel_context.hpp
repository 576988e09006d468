// The panels draw from copies of the state, and change nothing themselves: they return actions.
#pragma once

#include "app/gui/actions.hpp"
#include "app/session/timing/timing_history.hpp"
#include "app/view/viewer.hpp"

namespace lockstep::gui {

// The state that belongs to the window's thread.
struct ViewStatus {
  Options options;  // holds the view and capture settings
  std::string_view transfer;
  std::string_view interopUnavailableReason;
  std::optional<Inspection> inspection;
  bool hasDarkMatterToHide = false;
  bool hasNames = false;
  glm::ivec2 captureSize{0};
  std::optional<int> recordedFrames;
  double recordedSeconds = 0;
  bool workerIsBusy = false;
  bool stepIsLate = false;
  bool cancelling = false;
  const std::filesystem::path* keptIn = nullptr;  // the folder of the autosaved runs
  double refreshMs = 0;                           // the display's period, if known
  bool forSlide = false;              // an instrument is drawn for a picture, without its controls
  std::optional<double> playedPlace;  // while a series plays
  double shownTime = 0;               // that series', or else the run's
};

// What has been typed into an option's field, and not yet applied.
struct FieldEdit {
  command::Change change;
  int frame;  // the last Dear ImGui frame in which the field had the keyboard focus
};

struct PanelContext {
  const Status& status;
  const ViewStatus& view;
  const TimingHistory& history;
  Actions& actions;
  std::optional<FieldEdit>& fieldEdit;

  [[nodiscard]] std::string valueOf(const Option& option) const {
    return option.textIn(option.appliesAtOnce() ? view.options : status.options);
  }
};

}  // namespace lockstep::gui
