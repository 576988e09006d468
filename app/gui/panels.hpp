// The panels draw from copies of the state, and change nothing themselves: they return actions.
#pragma once

#include <imgui.h>

#include <deque>

#include "app/control/timing_history.hpp"
#include "app/gui/actions.hpp"

namespace lockstep::gui {

// What the window's own thread knows.
struct ViewStatus {
  std::string_view transfer;
  std::string_view interopObstacle;
  std::optional<int> recordedFrames;
  bool stepIsLate = false;
};

void drawControls(ImVec2 position, ImVec2 size, const Status& status, const ViewStatus& view,
                  Actions& actions);
void drawInstruments(ImVec2 position, ImVec2 size, const Status& status, const ViewStatus& view,
                     const TimingHistory& history);
void drawHelp(ImVec2 center);

// Messages that show over the scene for a while.
class Notices {
 public:
  void add(Notice notice);
  void dismiss() { shown_.clear(); }
  // With the panels hidden the picture should be clean, so only new errors show.
  void draw(ImVec2 corner, float width, bool panelsShown);

 private:
  struct Shown {
    Notice notice;
    double until;
  };

  std::deque<Shown> shown_;
};

}  // namespace lockstep::gui
