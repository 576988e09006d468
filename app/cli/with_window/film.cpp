// `lockstep film`: a saved series as a video.
#include <fmt/format.h>

#include "app/cli/drawing.hpp"
#include "app/session/console.hpp"
#include "app/session/signals.hpp"
#include "app/view/camera/framing.hpp"
#include "app/view/recorder.hpp"
#include "app/view/viewer.hpp"
#include "engine/io/file/files.hpp"
#include "engine/load/base_chain.hpp"
#include "engine/load/followed_body.hpp"
#include "render/gl/offscreen_context.hpp"

namespace lockstep::cli {
namespace {

// Where the series is looked at, to choose one camera and one colour scale for all of it. The start
// comes last, since the film begins there.
std::array<double, 3> previewsOf(const SeriesFilm& film) {
  return {film.lastPlace(), std::floor(film.lastPlace() / 2), 0};
}

// Solids are framed by their walls.
std::optional<CameraPlace> cameraForAll(SeriesFilm& film) {
  constexpr int sampled = 4096;
  World all;
  for (const double place : previewsOf(film)) {
    film.moveTo(place);
    const World& world = film.snapshot().world;
    if (world.isOfSolids()) return std::nullopt;
    const int stride = world.count() / sampled + 1;
    for (int body = 0; body < world.count(); body += stride) {
      if (world.bodies[body].component != Component::dark) all.add(world.bodies[body]);
    }
  }
  if (all.bodies.empty()) return std::nullopt;
  const DisplayMapping framing = frameWorld(all);
  const render::Camera::Pose usual;
  return CameraPlace{glm::degrees(usual.azimuth), glm::degrees(usual.elevation),
                     usual.distance / framing.scale, framing.origin};
}

void holdColorScale(Viewer& viewer, SeriesFilm& film) {
  if (viewer.viewSettings().coloring == Quantity::none || viewer.viewSettings().colorRange) return;
  ValueRange range{HUGE_VAL, 0};
  for (const double place : previewsOf(film)) {
    film.moveTo(place);
    viewer.update(film);
    if (const std::optional<render::ColorScale> scale = viewer.colorScale())
      range = {std::min(range.low, scale->low), std::max(range.high, scale->high)};
  }
  if (range.low < range.high) viewer.change({optionNamed("color-range"), range});
}

void requireStoredColoring(const ViewSettings& view) {
  const auto isAcceleration = [](const KeyframeValue& each) {
    return each.change.name() == "color" && each.change.text() == "acceleration";
  };
  if (view.coloring == Quantity::acceleration ||
      std::ranges::any_of(valuesOf(view.keyframes), isAcceleration))
    throw InputError("a snapshot has no accelerations to colour by; use speed or mass");
}

}  // namespace

FilmSummary filmSeries(const std::string& input, const Layer& user) {
  const Series series = seriesToFilm(input);
  if (std::filesystem::is_directory(input))
    tell("filming the series of " + series.members.front().string());
  // A scene's own end, schedule and outputs are those of a run.
  const Layer saved = baseChainOf(input).options.only([](const Assignment& each) {
    return each.option->appliesAtOnce() || std::ranges::count(readingOptions, each.name()) > 0;
  });
  SeriesFilm film(series.members, onTopOf(saved, user));
  film.moveTo(0);
  Options options = film.snapshot().options;
  for (const std::string& note : film.snapshot().notes) tell(note);
  requireStoredColoring(options.viewSettings);
  requireWritable(options.video);
  findFollowedBodies(options, film.snapshot().world);
  if (!options.viewSettings.camera) options.viewSettings.camera = cameraForAll(film);
  film.moveTo(0);

  const render::OffscreenContext context(options.device);
  if (!context.note().empty()) tell(context.note());
  const auto [width, height] = options.capture.size.value_or(options.size);
  const render::Framebuffer picture({width, height});
  Viewer viewer(film.snapshot().world, options);
  holdColorScale(viewer, film);
  Recorder recorder(options.video, picture.size(), options.capture.framesPerSecond);
  if (!recorder.note().empty()) tell(recorder.note());

  const auto gaps = static_cast<double>(options.frames.value_or(std::ssize(series.members)) - 1);
  catchInterrupts();
  // In frames at speed 1, which at that speed add up exactly.
  for (double done = 0; done < gaps + 1e-9 && !interrupted(); done += viewer.speed()) {
    film.moveTo(gaps > 0 ? done * film.lastPlace() / gaps : 0);
    viewer.update(film);
    recorder.frames() == 0 ? viewer.settleCamera()
                           : viewer.animate(1.0 / recorder.framesPerSecond());
    viewer.draw(picture, options.capture.videoSupersample());
    recorder.add(picture);
    if (tellsToTerminal())
      tellInPassing(fmt::format("snapshot {} of {}", film.member() + 1, series.members.size()));
  }
  endPassingLine();
  recorder.finish();
  if (interrupted()) throw std::runtime_error("interrupted, and saved " + recorder.summary());
  return {static_cast<int>(series.members.size()), recorder.frames(), recorder.framesPerSecond()};
}

}  // namespace lockstep::cli
