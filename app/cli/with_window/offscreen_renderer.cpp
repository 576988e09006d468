#include "app/cli/with_window/offscreen_renderer.hpp"

#include <algorithm>

#include "app/session/console.hpp"

namespace lockstep::cli {
namespace {

glm::ivec2 pictureSizeOf(const Options& options) {
  const auto [width, height] = options.capture.size.value_or(options.size);
  return {width, height};
}

}  // namespace

OffscreenRenderer::OffscreenRenderer(Readout& simulation, Options options, TimingHistory& history)
    : options_(std::move(options)),
      context_(options_.device),
      framebuffer_(pictureSizeOf(options_)),
      viewer_(simulation),
      history_(history),
      timer_(history) {
  if (!context_.note().empty()) tell(context_.note());
  viewer_.update(simulation);
  if (!viewer_.interopUnavailableReason().empty())
    tell("copying positions, because " + viewer_.interopUnavailableReason());
  if (options_.video.empty()) return;
  recorder_ = std::make_unique<Recorder>(options_.video, framebuffer_.size(),
                                         options_.capture.framesPerSecond);
  if (!recorder_->note().empty()) tell(recorder_->note());
}

void OffscreenRenderer::takeFrame(Readout& simulation, bool stepped) {
  if (recorder_) return filmFrame(simulation, stepped);
  history_.beginFrame(simulation, notUsed);
  // A change may start a trail, from where the last update left its body.
  const Options& options = simulation.options();
  const auto isNear = [&](const ScheduledChange& change) {
    return std::abs(change.step - simulation.step()) <= options.settings.substeps &&
           change.change.option->effect == Effect::view;
  };
  if (!viewer_.needsEveryFrame() && std::ranges::none_of(options.schedule, isNear)) return;
  simulation.finish();
  viewer_.update(simulation);
}

void OffscreenRenderer::filmFrame(Readout& simulation, bool stepped) {
  // A frame that is to be taken again, for want of contact buffers, must not be filmed half done.
  simulation.finish();
  const std::int64_t frame = history_.nextFrame();
  const std::optional<Span> upload = viewer_.update(simulation);
  if (stepped) history_.beginFrame(simulation, viewer_.transfer());
  history_.credit(simulation.takeTimeReports());
  viewer_.timeSteps(simulation, history_);
  if (recorder_->frames() > 0) viewer_.animate(1.0 / recorder_->framesPerSecond());

  timer_.creditTo(stepped && simulation.plan().settings.instruments ? frame : noFrame);
  if (upload) timer_.count(*upload);
  timer_.inOpenGl(Stage::draw,
                  [&] { viewer_.draw(framebuffer_, options_.capture.videoSupersample()); });
  // The next steps would share the GPU with this drawing, and seem slower than they are.
  if (viewer_.viewSettings().caption || simulation.rival() != nullptr ||
      !options_.timings.empty() || !options_.trace.empty())
    glFinish();
  timer_.onHost(Stage::capture, [&] { addToVideo(); });
  timer_.creditFinished();
}

void OffscreenRenderer::addToVideo() {
  try {
    recorder_->add(framebuffer_);
  } catch (...) {
    recorder_.reset();
    throw;
  }
}

void OffscreenRenderer::finish(Readout& simulation, Ending& ending) {
  const auto drawEnd = [&](int supersample) {
    viewer_.endSlowMotion();
    viewer_.update(simulation);
    viewer_.timeSteps(simulation, history_);
    if (options_.video.empty()) viewer_.settleCamera();
    viewer_.draw(framebuffer_, supersample);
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
    writePng(options_.screenshot, {framebuffer_.size().x, framebuffer_.size().y},
             framebuffer_.readPixels());
  });
}

}  // namespace lockstep::cli
