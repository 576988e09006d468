// What follows the last pass: the pictures are finished, the worker stops, and the files are
// written.
#include <cstdio>
#include <cstdlib>

#include "app/gui/main_loop.hpp"
#include "app/session/console.hpp"

namespace lockstep::gui {
namespace {

bool needsLastState(const Options& options) {
  return std::ranges::any_of(
      std::array{options.out, options.diagnostics, options.cluster, options.elements,
                 options.contacts, options.wallLoads, options.measures, options.fclib,
                 options.timings, options.trace},
      [](const std::filesystem::path& path) { return !path.empty(); });
}

}  // namespace

void MainLoop::close(Ending& ending) {
  savePreferences();
  for (Notice& notice : workbench_.keepUnsaved()) messages_.add(std::move(notice));
  finishPictures(ending);
  stopWorker(ending);
  glFinish();
  timer_.creditFinished();
  run_.autosave().finish();
  for (Notice& notice : run_.autosave().takeNotices()) messages_.add(std::move(notice));
  ending.writeTables(launch_, run_.readout(), history_, run_.outputWriter());
  run_.outputWriter().keepReceipts(run_.readout());
}

void MainLoop::finishPictures(Ending& ending) {
  messages_.attempt([&] { capturer_.collectScreenshot(Capturer::Wait::yes); });
  ending.attempt([&] {
    if (launch_.screenshot.empty()) return;
    capturer_.requestScreenshot(launch_.screenshot);
    // Twice, since the side panel's cards take their height from the frame before.
    for (int frame = 0; frame < 2; ++frame) layOutPanels({});
    capturer_.takeScreenshot(scene_, layout_, window_.pixelSize());
  });
  window_.hide();
  ending.attempt([&] { capturer_.collectScreenshot(Capturer::Wait::yes); });
  ending.attempt([&] {
    if (capturer_.recorder() != nullptr) stopRecording();
  });
  ending.attempt([&] {
    if (videoFailure_) std::rethrow_exception(videoFailure_);
  });
}

void MainLoop::stopWorker(Ending& ending) {
  constexpr double cancelAfterMs = 200;
  constexpr double giveUpAfterMs = 1200;
  // --frames ends between two steps, so only a user who has left cuts one short.
  if (window_.shouldClose()) interrupt();
  run_.post(command::Leave{.keepsAnyRun = interrupted() || !launch_.frames});
  const double startMs = hostClockMs();
  for (bool told = false; !run_.idle(); takeTurn()) {
    const double waitedMs = hostClockMs() - startMs;
    if (!interrupted() || waitedMs < cancelAfterMs) continue;
    run_.cancel();
    if (waitedMs < giveUpAfterMs || !run_.busy() || run_.leaving() || isGuest_) continue;
    if (!needsLastState(launch_) && !wantsSummary_ && !run_.owesFiles()) exitWithoutWorker(ending);
    if (!std::exchange(told, true)) tell("waiting for the step to end; Ctrl-C leaves without it");
  }
}

// It is in a GPU's kernel or in a file's reader, which nothing can stop and no destructor may pass.
void MainLoop::exitWithoutWorker(Ending& ending) {
  run_.autosave().finish();
  run_.outputWriter().finishSnapshots();
  hearWriters();
  tell("left work that cannot be cut short; the run is kept as it last saved itself");
  const bool succeeded = messages_.attempt([&] { ending.throwIfFailed(); });
  std::fflush(nullptr);
  std::_Exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace lockstep::gui
