// The window's loop. A pass takes input, gives the worker a turn, publishes if that turn has ended,
// and draws whatever has changed. Only this thread touches OpenGL.
#pragma once

#include "app/control/results.hpp"
#include "app/gui/capturer.hpp"
#include "app/gui/gestures.hpp"
#include "app/gui/panels.hpp"
#include "app/gui/theme.hpp"
#include "app/gui/tooltips.hpp"
#include "app/gui/window.hpp"
#include "app/view/draw_timer.hpp"

namespace lockstep::gui {

struct Launch {
  Options options;  // its outputs hold whichever scenes come later
  Assignments storedLook;
  Turn opening;  // what the run did before there was a window
  bool wantsSummary = false;
};

class MainLoop {
 public:
  // The run comes first, or the window would stand blank through a slow start.
  MainLoop(LiveRun& run, PreferenceStore& preferences, Launch launch);

  // Until the window has closed and the outputs are written.
  void runToEnd();
  [[nodiscard]] Summary summary() const;

 private:
  // The panels take a few frames to settle after a change.
  static constexpr int framesToSettle = 3;

  // main_loop.cpp. The parts of a pass follow, in its order.
  void pass();
  [[nodiscard]] bool lively() const;
  [[nodiscard]] bool measuring() const;
  [[nodiscard]] ViewStatus viewStatus() const;
  void tell(std::string note) { messages_.add({std::move(note)}); }
  void savePreferences();
  void hearWriters();

  // main_loop_closing.cpp
  void close(Ending& ending);
  void finishPictures(Ending& ending);
  void stopWorker(Ending& ending);
  [[noreturn]] void exitWithoutWorker(Ending& ending);

  // main_loop_input.cpp
  FrameInput takeInput();
  void takeShortcut(const KeyEvent& key, bool typing);

  // main_loop_actions.cpp
  void perform(const Action& action);
  void post(const Command& command);
  void changeAtOnce(const Option& option, const std::string& value);
  void performOnView(ViewAction action);
  void toggleFollow();
  void saveAs(const std::filesystem::path& path);

  // main_loop_turn.cpp
  bool takeTurn();
  std::optional<Turn> awaitTurn();
  void hear(const Turn& turn);
  void show(const Turn& turn);
  std::optional<Span> publish();

  // main_loop_drawing.cpp
  void draw(const FrameInput& input, bool advanced);
  void layOutPanels(const FrameInput& input);
  [[nodiscard]] PictureFormat sceneFormat() const;

  // main_loop_recording.cpp
  void toggleRecording(std::string_view format);
  void film(const std::function<void()>& work);
  void stopRecording();

  Options launch_;
  bool wantsSummary_;
  LiveRun& run_;
  PreferenceStore& preferences_;
  Window window_;
  Messages messages_;
  SceneView scene_;
  Capturer capturer_;
  Panels panels_;
  Gestures gestures_;
  TooltipClock tooltips_;
  Actions actions_;
  std::optional<FieldEdit> fieldEdit_;

  TimingHistory history_;
  Stopwatch frameClock_;
  DrawTimer timer_{history_};

  ThemeScale themeScale_;
  Layout layout_;
  int redraws_ = framesToSettle;  // still owed
  double animatedAtMs_ = 0;
  double turnBeganAtMs_ = 0;
  double savedAtMs_ = 0;
  bool stepIsLate_ = false;
  bool unfilmed_ = false;            // the scene's picture has changed since the video last had it
  std::exception_ptr videoFailure_;  // of --video, which the exit status must tell of
};

}  // namespace lockstep::gui
