// The tabs below the scene, one per source file. Each fills the remaining space of the panel.
#pragma once

#include "app/gui/panels/panel_context.hpp"
#include "app/gui/widgets/containers.hpp"
#include "app/gui/widgets/plot.hpp"
#include "app/recordings/recording.hpp"

namespace lockstep::gui {

// How many recent frames ran with the current variants, up to 30. Figures use only these frames, so
// that they respond to a switch at once.
inline std::size_t currentFrames(const PanelContext& context) {
  return context.history.framesUnder(context.status.plan, 30);
}

// A column of buttons, which a slide leaves out.
inline void controlColumn(const PanelContext& context, const char* id, float width,
                          const Content& content) {
  if (!context.view.forSlide) column(id, width, content);
}

double medianFrameMs(const PanelContext& context);

void drawFramesTab(const PanelContext& context);
void drawTableTab(const PanelContext& context);
void drawRaceTab(const PanelContext& context);
// Draws the solver comparison for an FCLIB file, in place of the scene.
void drawProblem(Box box, const PanelContext& context);

void drawBars(const ComparisonReport& report);
void drawSweep(const SweepReport& report);
// A column, if there is anything to show.
void drawPopulation(const SceneReadings& readings);
void drawCounters(const PanelContext& context);

class CompareTab {
 public:
  void draw(const PanelContext& context);
  // The command that compares, or sweeps, the values of the chosen option.
  [[nodiscard]] Command request(const Status& status) const;

 private:
  std::string chosen_;
};

class KernelTab {
 public:
  void drawControls();
  void draw(const PanelContext& context) const;
  [[nodiscard]] bool showsCounters() const { return counters_; }

 private:
  bool counters_ = false;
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
  // Says what time the plots cover.
  static void drawSpan(const Status& status);
  void draw(const PanelContext& context);

 private:
  std::optional<double> timePointedAt_;
};

// Only for a scene that has measures.
class MeasuresTab {
 public:
  void draw(const PanelContext& context);

 private:
  std::string chosen_;
  std::optional<double> timePointedAt_;
};

class TimelineTab {
 public:
  void drawControls();
  void draw(const PanelContext& context);
  void toggleFreeze() { frozen_ = !frozen_; }
  // From now on, in place of the run's. Their names must outlive this.
  void showRecorded(std::vector<FrameSpan> spans);
  [[nodiscard]] const std::vector<FrameSpan>& spans() const { return spans_; }

 private:
  enum class Subject { frames, steps };

  void refresh(const PanelContext& context);
  void fit(bool complete);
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
  bool recorded_ = false;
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

  // At the first part whose label holds that text.
  void showRecording(Recording recording, std::string_view part);
  void showLive();

  // An FCLIB problem has only the solver's, and only some scenes have measures.
  [[nodiscard]] Panel shownTab(const Status& status) const {
    if (status.showsProblem()) return Panel::solver;
    const bool lacking = settings_.tab == Panel::measures && !status.readings.measures;
    return lacking ? Panel::physics : settings_.tab;
  }
  // These two export that tab. The first throws InputError if it has nothing in it.
  void writeCsv(const std::filesystem::path& path, const PanelContext& context) const;
  void drawSlide(Box box, const PanelContext& context);

 private:
  void drawGrip(Box box);
  void drawTabButtons(const Status& status);
  void drawSwitches(const PanelContext& context);
  void drawTab(const PanelContext& context);

  // instruments_recordings.cpp. The first two are null if the tab shows the run.
  [[nodiscard]] const Recording* recordingIn(Panel tab) const;
  [[nodiscard]] const ComparisonReport* recordedComparison() const;
  void choosePart(std::size_t part);
  void drawRecordingMenu(const PanelContext& context);
  void drawRecordingBar(const Recording& recording);

  PanelSettings& settings_;
  TimelineTab timeline_;
  CompareTab compare_;
  KernelTab kernel_;
  SolverTab solver_;
  PhysicsTab physics_;
  MeasuresTab measures_;
  std::optional<Recording> recording_;
  std::size_t part_ = 0;
};

}  // namespace lockstep::gui
