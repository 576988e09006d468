#include "app/control/viewer.hpp"

#include "app/control/appearance.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

Viewer::Viewer(const World& world)
    : mapping_(frameWorld(world)), scenery_(sceneryOf(world, mapping_)), renderer_(scenery_) {}

std::optional<Span> Viewer::update(Simulation& simulation) {
  showDifference(simulation);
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
  if (shared_) {
    simulation.backend().publishInPlace(mapping_, *shared_);
    return std::nullopt;
  }
  const std::span<const Vec4f> positions = simulation.backend().publishToHost(mapping_);
  return timeOnHost(Lane::hostDrawing, Stage::publish, "upload to OpenGL",
                    [&] { renderer_.upload(std::as_bytes(positions)); });
}

void Viewer::showDifference(const Simulation& simulation) {
  const std::optional<Difference>& difference = simulation.difference();
  if (difference) {
    renderer_.recolor(differenceColors(simulation.world(), difference->distances, mapping_));
  } else if (showsDifference_) {
    renderer_.recolor(scenery_.colors);
  }
  showsDifference_ = difference.has_value();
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

void saveScreenshot(const render::Canvas& canvas, const std::filesystem::path& path) {
  writePng(path, {canvas.size().x, canvas.size().y}, canvas.readPixels());
}

}  // namespace lockstep
