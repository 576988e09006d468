#include "app/cli/with_window/offscreen_studio.hpp"

#include <algorithm>

#include "app/control/console.hpp"

namespace lockstep::cli {
namespace {

glm::ivec2 pictureSizeOf(const Options& options) {
  const auto [width, height] = options.capture.size.value_or(options.size);
  return {width, height};
}

// The median since the last switch. The first frame after one pays for cold caches, so it counts
// only while there is no other, and not at all if it began before the switch.
double recentMsPerStep(const Simulation& simulation, const TimingHistory& history) {
  constexpr std::size_t mostFrames = 60;
  const std::size_t frames = history.framesUnder(simulation.plan(), mostFrames);
  if (frames != 1) return frames == 0 ? 0 : history.medianMsPerStep(frames - 1);
  const FrameRecord& only = history.records().back();
  return only.step - only.steps < simulation.stepAtChange() ? 0 : history.medianMsPerStep(1);
}

}  // namespace

OffscreenStudio::OffscreenStudio(Simulation& simulation, TimingHistory& history)
    : options_(simulation.options()),
      context_(options_.device),
      canvas_(pictureSizeOf(options_)),
      viewer_(simulation),
      history_(history),
      timer_(history) {
  viewer_.update(simulation);
  if (!viewer_.interopObstacle().empty())
    tell("copying positions, because " + viewer_.interopObstacle());
  if (options_.video.empty()) return;
  recorder_ =
      std::make_unique<Recorder>(options_.video, canvas_.size(), options_.capture.framesPerSecond);
  if (!recorder_->note().empty()) tell(recorder_->note());
}

void OffscreenStudio::takeFrame(Simulation& simulation) {
  if (recorder_) return filmFrame(simulation);
  history_.beginFrame(simulation, notUsed);
  // A change may start a trail, from where the last update left its body.
  const Options& options = simulation.options();
  const auto isNear = [&](const ScheduledChange& change) {
    return std::abs(change.step - simulation.step()) <= options.settings.substeps &&
           change.name != eventName && optionNamed(change.name).effect == Effect::look;
  };
  if (!viewer_.recordsTrails() && std::ranges::none_of(options.schedule, isNear)) return;
  simulation.finish();
  viewer_.update(simulation);
}

void OffscreenStudio::filmFrame(Simulation& simulation) {
  // A frame that is to be taken again, for want of contact buffers, must not be filmed half done.
  simulation.finish();
  const std::int64_t frame = history_.nextFrame();
  const std::optional<Span> upload = viewer_.update(simulation);
  history_.beginFrame(simulation, viewer_.transfer());
  history_.credit(simulation.takeTimeReports());
  refreshCaption(simulation);
  if (recorder_->frames() > 0) viewer_.animate(1.0 / recorder_->framesPerSecond());

  timer_.creditTo(simulation.plan().settings.instruments ? frame : noFrame);
  if (upload) timer_.count(*upload);
  timer_.inOpenGl(Stage::draw, [&] {
    viewer_.draw(canvas_, canvas_.whole(), options_.capture.videoSupersample());
  });
  // The next steps would share the GPU with this drawing, and seem slower than they are.
  if (viewer_.look().caption || !options_.timings.empty() || !options_.trace.empty()) glFinish();
  timer_.onHost(Stage::capture, [&] { addToVideo(); });
  timer_.creditFinished();
}

// A figure that changed in every frame could not be read. The first after a switch is soon mended.
void OffscreenStudio::refreshCaption(const Simulation& simulation) {
  const int framesShown = std::max(1, recorder_->framesPerSecond() / 3);
  framesSinceSwitch_ = history_.records().back().followsSwitch ? 0 : framesSinceSwitch_ + 1;
  if (framesSinceSwitch_ == 1 || framesSinceSwitch_ % framesShown == 0)
    viewer_.setMsPerStep(recentMsPerStep(simulation, history_));
}

void OffscreenStudio::addToVideo() {
  try {
    recorder_->add(canvas_);
  } catch (...) {
    recorder_.reset();
    throw;
  }
}

void OffscreenStudio::finish(Simulation& simulation, Ending& ending) {
  const auto drawEnd = [&](int supersample) {
    viewer_.update(simulation);
    viewer_.setMsPerStep(recentMsPerStep(simulation, history_));
    if (options_.video.empty()) viewer_.settleCamera();
    viewer_.draw(canvas_, canvas_.whole(), supersample);
  };
  ending.attempt([&] {
    if (!recorder_) return;
    if (recorder_->frames() == 0) {
      drawEnd(options_.capture.videoSupersample());
      addToVideo();
    }
    recorder_->finish();
  });
  ending.attempt([&] {
    if (options_.screenshot.empty()) return;
    drawEnd(options_.capture.screenshotSupersample());
    saveScreenshot(canvas_, options_.screenshot);
  });
}

}  // namespace lockstep::cli
