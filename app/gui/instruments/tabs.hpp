// The tabs below the scene, one per source file. Each fills the remaining space of the panel.
#pragma once

#include "app/gui/panels/panel_context.hpp"
#include "app/gui/widgets/plot.hpp"

namespace lockstep::gui {

// How many recent frames ran with the current variants, up to 30. Figures use only these frames, so
// that they respond to a switch at once.
inline std::size_t currentFrames(const PanelContext& context) {
  return context.history.framesUnder(context.status.plan, 30);
}

double medianFrameMs(const PanelContext& context);

void drawFramesTab(const PanelContext& context);
void drawTableTab(const PanelContext& context);
void drawKernelTab(const PanelContext& context);
void drawRaceTab(const PanelContext& context);
// Draws the solver comparison for an FCLIB file, in place of the scene.
void drawProblem(Box box, const PanelContext& context);

class CompareTab {
 public:
  void draw(const PanelContext& context);
  // The command that compares the values of the chosen option.
  [[nodiscard]] command::Compare request(const Status& status) const;

 private:
  std::string_view chosen_;
};

class SolverTab {
 public:
  void draw(const PanelContext& context);
  [[nodiscard]] command::CompareSolvers request() const { return {warm_}; }

 private:
  void drawButtons(const PanelContext& context);

  bool warm_ = false;
};

class PhysicsTab {
 public:
  static void drawControls(const PanelContext& context);
  void draw(const PanelContext& context);

 private:
  std::optional<double> timePointedAt_;
};

class TimelineTab {
 public:
  void drawControls();
  void draw(const PanelContext& context);
  void toggleFreeze() { frozen_ = !frozen_; }

 private:
  enum class Subject { frames, steps };

  void refresh(const PanelContext& context);
  void steer(const Plot& plot);

  std::vector<FrameSpan> spans_;
  double originMs_ = 0;  // the start of the frame or step that the view is aligned to
  std::optional<double> busyShare_;
  double refreshedAt_ = -1;
  std::string scene_;

  std::optional<Subject> subject_;  // empty until the tab is first shown
  Range view_{0, 0};                // in ms from the origin; empty until it has been fitted
  bool fittedWarm_ = false;
  bool steered_ = false;
  bool frozen_ = false;
  bool wasFrozen_ = false;
  int drawnInFrame_ = -1;
};

// The row of tabs, and the chosen tab unless the panel is collapsed.
class InstrumentsPanel {
 public:
  explicit InstrumentsPanel(PanelSettings& settings) : settings_(settings) {}

  void draw(Box box, const PanelContext& context);
  void show(Panel tab);
  // Each of these three also shows its tab.
  void toggleFreeze();
  Command toggleCompare(const Status& status);
  Command toggleSolverComparison(const Status& status);

 private:
  void drawGrip(Box box);
  void drawTabButtons();
  void drawSwitches(const PanelContext& context);
  void drawTab(const PanelContext& context);

  PanelSettings& settings_;
  TimelineTab timeline_;
  CompareTab compare_;
  SolverTab solver_;
  PhysicsTab physics_;
};

}  // namespace lockstep::gui
