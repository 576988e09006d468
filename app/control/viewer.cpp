#include "app/control/viewer.hpp"

#include "app/control/appearance.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

Viewer::Viewer(const World& world)
    : mapping_(frameWorld(world)), renderer_(sceneryOf(world, mapping_)) {}

void Viewer::update(Simulation& simulation, FrameRecord* record) {
  const Platform& platform = *simulation.plan().platform;
  const std::string& wanted = simulation.options().transfer;
  const bool tryInterop = platform.sharesBuffers() && wanted != "copy";
  if (tryInterop) {
    share(platform);
  } else {
    shared_.reset();
  }
  if (wanted == "interop" && !shared_)
    throw InputError("transfer interop cannot run: " + interopObstacle_);

  transfer_ = shared_ ? "interop" : "copy";
  if (record != nullptr) record->transfer = transfer_;
  if (shared_) return simulation.backend().publishInPlace(mapping_, *shared_);

  const std::span<const Vec4f> positions = simulation.backend().publishToHost(mapping_);
  Stopwatch stopwatch;
  renderer_.upload(std::as_bytes(positions));
  if (record != nullptr) record->stages[Stage::publish] += stopwatch.lap();
}

void Viewer::share(const Platform& platform) {
  if (shared_ || !interopObstacle_.empty()) return;
  try {
    shared_ = platform.share(renderer_.bodyBuffer());
  } catch (const InputError& refusal) {
    interopObstacle_ = refusal.what();
  }
}

void Viewer::draw(const render::Canvas& canvas, render::Viewport viewport) {
  renderer_.draw(camera_, canvas, viewport);
}

void creditGlTimes(render::GpuTimer& timer, TimingHistory& history, double FrameRecord::*field) {
  timer.collectFinished([&](std::int64_t frame, double ms) {
    if (FrameRecord* record = history.find(frame)) record->*field += ms;
  });
}

void saveScreenshot(const render::Canvas& canvas, const std::filesystem::path& path) {
  writePng(path, {canvas.size().x, canvas.size().y}, canvas.readPixels());
}

}  // namespace lockstep
