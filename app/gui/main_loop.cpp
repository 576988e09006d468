#include "app/gui/main_loop.hpp"

#include <GLFW/glfw3.h>

#include "app/control/console.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep::gui {

MainLoop::MainLoop(LiveRun& run, PreferenceStore& preferences, Launch launch)
    : launch_(std::move(launch.options)),
      wantsSummary_(launch.wantsSummary),
      run_(run),
      preferences_(preferences),
      window_(preferences.current().windowSize, preferences.current().maximized
                                                    ? Window::Opening::maximized
                                                    : Window::Opening::plain),
      scene_(std::move(launch.storedLook), messages_),
      capturer_(launch_.capture, messages_),
      panels_(preferences.current(), messages_),
      history_(launch_) {
  hear(launch.opening);
  if (!window_.note().empty()) tell(window_.note());
  scene_.open(run_.simulation(), false);
  scene_.publish(run_.simulation());
  if (!launch_.video.empty()) capturer_.startRecording(launch_.video, window_.pixelSize());
}

void MainLoop::runToEnd() {
  catchInterrupts();
  Ending ending;
  ending.attempt([&] {
    // This thread waits for a GPU's queued steps too.
    const CancellationScope scope(interrupted);
    // Frames count only when the worker is not late, so that --frames always gives the same steps,
    // and not in a race, so that it is seen to its end.
    for (std::int64_t frames = 0;
         frames < launch_.frames.value_or(INT64_MAX) && !window_.shouldClose() && !interrupted();) {
      pass();
      if (!run_.busy() && !run_.status().race.running) ++frames;
    }
  });
  close(ending);
  ending.throwIfFailed();
}

Summary MainLoop::summary() const {
  return summarize(run_.simulation(), history_, std::string(viewStatus().transfer));
}

void MainLoop::pass() {
  const FrameInput input = takeInput();
  for (const Action& action : std::exchange(actions_, {})) {
    messages_.attempt([&] { perform(action); });
    if (!measuring()) redraws_ = framesToSettle;
  }

  const bool advanced = takeTurn();
  if (!run_.busy() && scene_.wantsPublishing()) messages_.attempt([&] { publish(); });
  hearWriters();
  messages_.attempt([&] { capturer_.collectScreenshot(Capturer::Wait::no); });
  constexpr double msBetweenSaves = 1000;
  if (hostClockMs() - savedAtMs_ > msBetweenSaves) savePreferences();

  const std::optional<double> tooltipDue = tooltips_.dueAt();
  if (messages_.refresh() || (tooltipDue && glfwGetTime() >= *tooltipDue))
    redraws_ = framesToSettle;
  if (advanced || lively()) draw(input, advanced);
  if (run_.busy()) return;
  const double frameMs = frameClock_.lap();
  if (advanced) history_.endFrame(frameMs);
}

void MainLoop::hearWriters() {
  for (Notice& notice : run_.journal().takeNotices()) messages_.add(std::move(notice));
  for (Notice& notice : run_.autosave().takeNotices()) messages_.add(std::move(notice));
}

// Whether there is something to draw, even if no step ends.
bool MainLoop::lively() const {
  const bool filming = capturer_.recorder() != nullptr;
  // A video's camera moves only with its frames, and so waits for a late step.
  const bool sceneMoves = scene_.outdated() && (filming ? !run_.busy() : !window_.minimized());
  return redraws_ > 0 || sceneMoves || capturer_.wantsScreenshot() ||
         (!run_.busy() && (launch_.frames || (filming && unfilmed_)));
}

// Drawing would disturb it, so it gets no redraw but for the user's input and its own results.
bool MainLoop::measuring() const {
  const Status& status = run_.status();
  return status.measuring() || (panels_.shows(Panel::kernel) && status.kernel && !status.ceilings);
}

ViewStatus MainLoop::viewStatus() const {
  ViewStatus view{.options = {.look = scene_.look(), .capture = capturer_.settings()},
                  .transfer = notUsed,
                  .captureSize = capturer_.sizeFor(window_.pixelSize()),
                  .workerIsBusy = run_.busy(),
                  .stepIsLate = stepIsLate_,
                  .cancelling = run_.cancelling(),
                  .keptIn = &run_.autosave().folder(),
                  .refreshMs = panels_.shows(Panel::table) ? Window::refreshMs() : 0};
  if (const Viewer* const viewer = scene_.viewer()) {
    view.transfer = viewer->transfer();
    view.interopObstacle = viewer->interopObstacle();
    view.inspection = viewer->inspection();
    view.hasDarkMatterToHide = viewer->roster().mixesDarkMatter();
    view.hasNames = !viewer->roster().names().empty();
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
  now.maximized = window_.maximized();
  if (!now.maximized) now.windowSize = glm::clamp(window_.unscaledSize(), 16, 8192);
  preferences_.saveIfChanged();
  if (std::optional<std::string> complaint = preferences_.takeComplaint())
    messages_.add({std::move(*complaint), true});
}

}  // namespace lockstep::gui
