#include "app/gui/main_loop.hpp"

#include <GLFW/glfw3.h>

#include "app/session/console.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep::gui {

bool isScripted(const Options& options) {
  return options.frames || !options.screenshot.empty() || !options.video.empty();
}

MainLoop::MainLoop(Session& run, PreferenceStore& preferences, Launch launch)
    : launch_(std::move(launch.options)),
      wantsSummary_(launch.wantsSummary),
      isGuest_(launch.isGuest),
      run_(run),
      preferences_(preferences),
      window_(preferences.current().windowSize, preferences.current().maximized
                                                    ? Window::Opening::maximized
                                                    : Window::Opening::plain),
      scene_(std::move(launch.storedView), messages_),
      capturer_(launch_.capture, messages_),
      panels_(preferences.current(), messages_, workbench_),
      history_(launch_) {
  hear(launch.opening);
  if (launch_.fullScreen) messages_.attempt([&] { window_.toggleFullScreen(); });
  if (!window_.note().empty()) tell(window_.note());
  scene_.open(run_.readout(), false);
  scene_.publish(run_.readout());
  hearWorkbench();
  if (!launch.forWorkbench.empty()) openInWorkbench(launch.forWorkbench);
  // Whoever names a kernel means to work on it, unless a script is taking pictures.
  if (!workbench_.documents().empty() && !isScripted(launch_))
    panels_.showCode({.document = &workbench_.documents().front()});
  if (!launch_.video.empty()) capturer_.startRecording(launch_.video, window_.pixelSize());
}

void MainLoop::runToEnd() {
  catchInterrupts();
  Ending ending;
  ending.attempt([&] {
    // This thread waits for a GPU's queued steps too.
    const CancellationScope scope(interrupted);
    // Frames count only when the worker is not late, so that --frames always gives the same steps,
    // and not in a solver comparison, so that it is seen to its end.
    for (std::int64_t frames = 0;
         frames < launch_.frames.value_or(INT64_MAX) && !window_.shouldClose() && !interrupted();) {
      pass();
      if (!run_.busy() && !run_.status().solvers.running) ++frames;
    }
  });
  close(ending);
  ending.throwIfFailed();
}

Summary MainLoop::summary() const {
  return summarize(run_.readout(), history_.medianMsPerStep(), std::string(viewStatus().transfer));
}

void MainLoop::pass() {
  const FrameInput input = takeInput();
  for (const Action& action : std::exchange(actions_, {})) {
    messages_.attempt([&] { perform(action); });
    if (!measuring()) pacer_.redrawUntilSettled();
  }

  const bool advanced = takeTurn();
  if (!run_.busy() && scene_.wantsPublishing() && !playback_) messages_.attempt([&] { publish(); });
  hearWriters();
  hearWorkbench();
  messages_.attempt([&] { capturer_.collectScreenshot(Capturer::Wait::no); });
  constexpr double msBetweenSaves = 1000;
  if (hostClockMs() - savedAtMs_ > msBetweenSaves) savePreferences();

  const std::optional<double> tooltipDue = tooltips_.dueAt();
  if (messages_.refresh() || (tooltipDue && glfwGetTime() >= *tooltipDue))
    pacer_.redrawUntilSettled();
  if (advanced || lively()) draw(input, advanced);
  if (run_.busy()) return;
  const double frameMs = pacer_.endFrame();
  if (advanced) history_.endFrame(frameMs);
}

FrameInput MainLoop::takeInput() {
  const bool resting = run_.idle() && !lively() && actions_.empty();
  if (input_.poll(resting)) {
    pacer_.redrawUntilSettled();
  } else if (measuring()) {
    pacer_.cancelRedraws();
  }
  if (resting) pacer_.endRest();
  return input_.take([&](const FrameInput& input) { layOutPanels(input); });
}

void MainLoop::hearWriters() {
  for (Notice& notice : run_.outputWriter().takeNotices()) messages_.add(std::move(notice));
  for (Notice& notice : run_.autosave().takeNotices()) messages_.add(std::move(notice));
}

// Whether there is something to draw, even if no step ends.
bool MainLoop::lively() const {
  const bool filming = capturer_.recorder() != nullptr;
  // A video's camera moves only with its frames, and so waits for a late step.
  const bool sceneMoves = scene_.outdated() && (filming ? !run_.busy() : !window_.minimized());
  return pacer_.owesRedraw() || sceneMoves || playback_ || capturer_.wantsScreenshot() ||
         (!run_.busy() && (launch_.frames || (filming && unfilmed_)));
}

// Drawing would disturb it, so it gets no redraw but for the user's input and its own results.
bool MainLoop::measuring() const {
  const Status& status = run_.status();
  return status.measuring() ||
         (panels_.shows(Panel::kernel) && status.kernel && !status.rooflineLimits);
}

ViewStatus MainLoop::viewStatus() const {
  ViewStatus view{
      .options = {.viewSettings = scene_.viewSettings(), .capture = capturer_.settings()},
      .transfer = notUsed,
      .captureSize = capturer_.sizeFor(window_.pixelSize()),
      .workerIsBusy = run_.busy(),
      .stepIsLate = pacer_.stepIsLate(),
      .cancelling = run_.cancelling(),
      .keptIn = &run_.autosave().folder(),
      .refreshMs = panels_.shows(Panel::table) ? Window::refreshMs() : 0};
  if (playback_) view.playedPlace = playedPlace_;
  view.shownTime = playback_ && playback_->member() >= 0 ? playback_->time() : run_.status().time;
  if (const Viewer* const viewer = scene_.viewer()) {
    view.transfer = viewer->transfer();
    view.interopUnavailableReason = viewer->interopUnavailableReason();
    view.inspection = viewer->inspection();
    view.hasDarkMatterToHide = viewer->metadata().mixesDarkMatter();
    view.hasNames = !viewer->metadata().names().empty();
  }
  if (const Recorder* const recorder = capturer_.recorder()) {
    view.recordedFrames = recorder->frames();
    view.recordedSeconds = static_cast<double>(recorder->frames()) / recorder->framesPerSecond();
  }
  return view;
}

void MainLoop::savePreferences() {
  savedAtMs_ = hostClockMs();
  Preferences& now = preferences_.current();
  if (!window_.isFullScreen()) now.maximized = window_.maximized();
  if (!now.maximized && !window_.isFullScreen())
    now.windowSize = glm::clamp(window_.unscaledSize(), 16, 8192);
  preferences_.saveIfChanged();
  if (std::optional<std::string> complaint = preferences_.takeComplaint())
    messages_.add({std::move(*complaint), true});
}

}  // namespace lockstep::gui
