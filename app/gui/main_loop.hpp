// The window's loop. A pass takes input, gives the worker a turn, publishes if that turn has ended,
// and draws whatever has changed. Only this thread touches OpenGL.
#pragma once

#include "app/gui/input_reader.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/redraw_pacer.hpp"
#include "app/gui/widgets/theme.hpp"
#include "app/gui/widgets/tooltips.hpp"
#include "app/gui/window/capturer.hpp"
#include "app/gui/window/gestures.hpp"
#include "app/gui/window/window.hpp"
#include "app/session/outputs/results.hpp"
#include "app/view/draw_timer.hpp"

namespace lockstep::gui {

struct Launch {
  Options options;  // its outputs hold whichever scenes come later
  Layer storedView;
  Turn opening;                        // what the run did before there was a window
  std::filesystem::path forWorkbench;  // a file to open at the start, or empty
  bool wantsSummary = false;
  bool isGuest = false;  // in another program, which it must never end
};

// What a script gets must not depend on who last used the window.
bool isScripted(const Options& options);
// Whether it is a kernel or a recording, which opens beside the scene and not in its place.
bool isForWorkbench(const std::filesystem::path& file);

class MainLoop {
 public:
  // The run comes first, or the window would stand blank through a slow start.
  MainLoop(Session& run, PreferenceStore& preferences, Launch launch);

  // Until the window has closed and the outputs are written.
  void runToEnd();
  [[nodiscard]] Summary summary() const;

 private:
  // main_loop.cpp. The parts of a pass follow, in its order.
  void pass();
  FrameInput takeInput();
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

  // main_loop_actions.cpp
  void perform(const Action& action);
  void post(const Command& command);
  void changeAtOnce(const Option& option, const std::string& value);
  void performOnView(ViewAction action);
  void toggleFollow();
  void resetToDefaults();
  void copy(const std::string& line);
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

  // main_loop_workbench.cpp
  void openInWorkbench(const std::filesystem::path& file);
  void showRecording(const ShowRecording& wanted);
  void hearWorkbench();
  void exportInstrument();

  // main_loop_playback.cpp
  void togglePlayback();
  void stopPlayback();
  void play(double seconds);

  // main_loop_recording.cpp
  void toggleRecording(std::string_view format);
  void film(const std::function<void()>& work);
  void stopRecording();

  Options launch_;
  bool wantsSummary_;
  bool isGuest_;
  Session& run_;
  PreferenceStore& preferences_;
  Window window_;
  Messages messages_;
  SceneView scene_;
  Capturer capturer_;
  Workbench workbench_;
  Panels panels_;
  TooltipClock tooltips_;
  Actions actions_;
  Hand hand_{scene_, run_.status(), panels_.hand(), actions_};
  Gestures gestures_{hand_, actions_};
  std::optional<SeriesFilm> playback_;
  double playedPlace_ = 0;
  InputReader input_{window_, panels_, actions_};
  RedrawPacer pacer_;
  std::optional<FieldEdit> fieldEdit_;

  TimingHistory history_;
  DrawTimer timer_{history_};

  ThemeScale themeScale_;
  Layout layout_;
  double savedAtMs_ = 0;
  bool unfilmed_ = false;            // the scene's picture has changed since the video last had it
  std::exception_ptr videoFailure_;  // of --video, which the exit status must tell of
};

}  // namespace lockstep::gui
