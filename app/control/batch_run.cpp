#include "app/control/batch_run.hpp"

#include <fmt/core.h>

#include "app/control/console.hpp"
#include "app/control/viewer.hpp"
#include "render/offscreen_context.hpp"

namespace lockstep {
namespace {

// The pictures of a run with no window.
class Studio {
 public:
  explicit Studio(Simulation& simulation)
      : options_(simulation.options()),
        context_(options_.device),
        canvas_({options_.size.width, options_.size.height}),
        viewer_(simulation.world()) {
    viewer_.update(simulation, nullptr);
    if (!viewer_.interopObstacle().empty())
      tell("copying positions, because " + viewer_.interopObstacle());
    if (!options_.video.empty())
      video_.emplace(options_.video, options_.size, options_.framesPerSecond);
  }

  [[nodiscard]] std::string transfer() const { return std::string(viewer_.transfer()); }

  void recordFrame(Simulation& simulation, TimingHistory& history, FrameRecord& record) {
    if (!video_) return;
    // A frame that is to be taken again, for want of contact buffers, must not be filmed half done.
    simulation.finish();
    viewer_.update(simulation, &record);
    drawTimer_.time(record.frame, [&] { viewer_.draw(canvas_, canvas_.whole()); });
    glFinish();
    Stopwatch stopwatch;
    addToVideo();
    record.captureMs = stopwatch.lap();
    creditGlTimes(drawTimer_, history, &FrameRecord::drawMs);
  }

  void finish(Simulation& simulation, Ending& ending) {
    ending.attempt([&] {
      viewer_.update(simulation, nullptr);
      viewer_.draw(canvas_, canvas_.whole());
      if (!options_.screenshot.empty()) saveScreenshot(canvas_, options_.screenshot);
    });
    ending.attempt([&] {
      if (video_ && video_->frames() == 0) addToVideo();
      if (video_) video_->finish();
    });
  }

 private:
  void addToVideo() {
    try {
      video_->add(canvas_.readPixels());
    } catch (...) {
      video_.reset();
      throw;
    }
  }

  Options options_;
  render::OffscreenContext context_;
  render::Canvas canvas_;
  Viewer viewer_;
  render::GpuTimer drawTimer_;
  std::optional<VideoWriter> video_;
};

void advanceToEnd(Simulation& simulation, TimingHistory& history, std::optional<Studio>& studio) {
  const std::int64_t frames = simulation.options().frames.value_or(INT64_MAX);
  Stopwatch stopwatch;
  while (!simulation.atEnd() && history.nextFrame() < frames) {
    if (interrupted())
      throw std::runtime_error(fmt::format("interrupted after step {}", simulation.step()));
    simulation.advanceFrame(history.nextFrame());
    FrameRecord& record = history.beginRecord(simulation);
    if (studio) studio->recordFrame(simulation, history, record);
    history.credit(simulation.takeTimeReports());
    simulation.takeEnergyError();
    record.frameMs = stopwatch.lap();
  }
}

}  // namespace

Summary runBatch(const std::string& input, const Assignments& user) {
  Platforms platforms;
  Scene scene = loadScene(input, user, platforms);
  if (!scene.options.steps && !scene.options.until && !scene.options.frames) {
    scene.options.steps = 100;
    scene.notes.emplace_back("taking 100 steps, since neither --steps nor --until was given");
  }
  const Options options = scene.options;
  requireWritableOutputs(scene);
  Simulation simulation(platforms, std::move(scene));
  for (const std::string& note : openingNotes(simulation, platforms)) tell(note);

  std::optional<Studio> studio;
  if (!options.screenshot.empty() || !options.video.empty()) studio.emplace(simulation);
  TimingHistory history(framesToKeep(options));
  catchInterrupts();

  Ending ending;
  ending.attempt([&] { advanceToEnd(simulation, history, studio); });
  ending.writeTables(options, simulation, history);
  if (studio) studio->finish(simulation, ending);
  ending.throwIfFailed();
  Summary summary =
      summarize(simulation, history, studio ? std::optional(studio->transfer()) : std::nullopt);
  // Contact loses energy by design, and point masses only through too long a step.
  if (!summary.contact && std::abs(summary.energyError) > 0.01) {
    tell(fmt::format("the energy changed by {:.3g}%, so use a smaller --dt or more --softening",
                     100 * summary.energyError));
  }
  return summary;
}

}  // namespace lockstep
