#include "app/bench/suites.hpp"
#include "app/bench/with_window/open_gl.hpp"
#include "render/gl/gl.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::bench {
namespace {

bool holdsPositions(const render::Buffer& buffer, const World& world) {
  std::vector<Vec4f> shown(world.bodies.size());
  glGetNamedBufferSubData(buffer.id(), 0, static_cast<GLsizeiptr>(std::span(shown).size_bytes()),
                          shown.data());
  return std::equal(
      shown.begin(), shown.end(), world.bodies.begin(),
      [](const Vec4f& p, const Body& body) { return p.xyz() == body.position.as<float>(); });
}

void measureTransfer(const Runner& runner, const Platform& platform, Backend& backend,
                     const World& world, Result& row) {
  const std::size_t bytes = world.bodies.size() * sizeof(Vec4f);
  const render::Buffer buffer = render::makeBuffer(bytes);
  render::checkOpenGl("making room for the bodies");
  const std::unique_ptr<SharedBuffer> shared =
      row.variant == "interop" ? platform.share(buffer.id()) : nullptr;
  const auto transferMs = [&] {
    Stopwatch stopwatch;
    if (shared) {
      backend.publishInPlace({}, *shared);
    } else {
      glNamedBufferSubData(buffer.id(), 0, static_cast<GLsizeiptr>(bytes),
                           backend.publishToHost({}).data());
    }
    backend.finish();
    glFinish();
    const double ms = stopwatch.lap();
    backend.takeTimeReports();
    return ms;
  };
  // Warm up, because a driver takes several uses to decide which memory a buffer should live in.
  sampleTimes(runner.effort(), transferMs);
  row.timing = sampleTimes(runner.effort(), transferMs);
  row.correct = holdsPositions(buffer, world);
  row.with(metric::bandwidth, perSecond(static_cast<double>(bytes), row));
}

void transferOn(Runner& runner, const Platform& platform) {
  std::vector usual{1 << 12, 1 << 16, 1 << 20};
  if (!runner.quick()) usual.push_back(platform.sharesBuffers() ? 1 << 24 : 1 << 22);
  for (const int bodies : runner.bodyCounts(usual)) {
    RunSpec scene;
    std::unique_ptr<Backend> backend;
    for (const char* variant : {"copy", "interop"}) {
      if (!runner.wants("transfer", variant)) continue;
      if (variant == std::string_view("interop") && !platform.sharesBuffers()) continue;
      runner.measure(rowFor(platform, variant, bodies, Precision::float32), [&](Result& row) {
        if (!backend) {
          scene = runner.scene(
              "cube", platform, bodies,
              {{"G", "0"}, {"sync", "auto"}, {"precision", "single"}, {"instruments", "off"}});
          backend = platform.load(scene.world, platform.resolve(scene.options.settings, {bodies}));
        }
        measureTransfer(runner, platform, *backend, scene.world, row);
      });
    }
  }
}

}  // namespace

void runTransfer(Runner& runner) {
  runner.begin(
      {"transfer",
       "positions",
       "Getting positions to OpenGL",
       "Getting so many bodies' positions into an OpenGL buffer, until both sides are done.",
       {{&metric::medianMs, &metric::size}}});
  const auto context = useOpenGl(runner);
  if (!context) return;
  for (const Platform* platform : runner.useAll()) transferOn(runner, *platform);
  runner.addSpeedUps(metric::speedUp, [](const Result& base, const Result& row) {
    return base.backend == row.backend && sameWork(base, row);
  });
}

}  // namespace lockstep::bench
