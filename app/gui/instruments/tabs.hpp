// The tabs below the scene, a file each. Each fills what is left of the panel.
#pragma once

#include "app/gui/panels/panel_context.hpp"
#include "app/gui/widgets/plot.hpp"

namespace lockstep::gui {

// Figures are of the running variants alone, so that they follow a switch at once.
inline std::size_t currentFrames(const PanelContext& context) {
  return context.history.framesUnder(context.status.plan, 30);
}

double medianFrameMs(const PanelContext& context);

void drawFramesTab(const PanelContext& context);
void drawTableTab(const PanelContext& context);
void drawKernelTab(const PanelContext& context);
void drawRaceTab(const PanelContext& context);
// The solver comparison on an FCLIB file, in the place of the scene.
void drawProblem(Box box, const PanelContext& context);

class CompareTab {
 public:
  void draw(const PanelContext& context);
  // Of the chosen option.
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
  double originMs_ = 0;  // the start of the frame or the step that the view is tied to
  std::optional<double> busyShare_;
  double refreshedAt_ = -1;
  std::string scene_;

  std::optional<Subject> subject_;  // until it is first shown
  Range view_{0, 0};                // from the origin; empty until it has been fitted
  bool fittedWarm_ = false;
  bool steered_ = false;
  bool frozen_ = false;
  bool wasFrozen_ = false;
  int drawnInFrame_ = -1;
};

// The row of tabs, and the chosen one unless they are folded away.
class InstrumentsPanel {
 public:
  explicit InstrumentsPanel(PanelSettings& settings) : settings_(settings) {}

  void draw(Box box, const PanelContext& context);
  void show(Panel tab);
  // Each also shows its tab.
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
