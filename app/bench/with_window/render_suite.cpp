// Times the rendering of stars and of spheres, from positions that OpenGL already holds.
#include <fmt/core.h>

#include "app/bench/suites.hpp"
#include "app/bench/with_window/open_gl.hpp"
#include "app/bench/with_window/picture_checks.hpp"
#include "app/view/camera/coordinates.hpp"
#include "app/view/camera/framing.hpp"
#include "app/view/color/appearance.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::bench {
namespace {

// Builds the buffer that a back end would publish, without the memory cost of loading a back end.
std::vector<glm::vec4> displayOf(const World& world, const DisplayMapping& mapping) {
  std::vector<glm::vec4> display(displayLength(world));
  for (int i = 0; i < world.count(); ++i) {
    display[i] = {displayed(world.bodies[i].position, mapping), 0};
    if (!world.isRigid()) continue;
    display[i].w = static_cast<float>(mapping.scale * world.rigidBodies[i].shape.radius);
    display[world.count() + i] = {0, 0, 0, 1};
  }
  return display;
}

void requireRoomToDraw(double bytes) {
  GLint64 limit = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
  if (bytes > static_cast<double>(limit)) {
    throw InputError(fmt::format("the bodies take {:.0f} MB, and this OpenGL reads at most {:.0f}",
                                 bytes / 1e6, static_cast<double>(limit) / 1e6));
  }
}

void measurePicture(Runner& runner, const World& world, const render::Framebuffer& framebuffer,
                    Result& row) {
  const DisplayMapping mapping = frameWorld(world);
  const std::vector<glm::vec4> display = displayOf(world, mapping);
  const auto balls = std::span(display).first(world.bodies.size());
  render::Renderer renderer(sceneryOf(world, mapping));
  renderer.upload(std::as_bytes(std::span(display)));
  const Shot shot{renderer, framebuffer, closestCamera({}, balls, 0.99, framebuffer.size()), balls};
  const auto pictureMs = [&] {
    Stopwatch stopwatch;
    shot.draw();
    glFinish();
    return stopwatch.lap();
  };
  // Warm up: the first picture compiles the shaders.
  pictureMs();
  row.timing = sampleTimes(runner.effort(), pictureMs);

  const PictureCheck check = world.isRigid() ? checkSpheres(shot) : checkStars(shot);
  // A ray that grazes a sphere may fall on either side of it.
  row.correct = check.covered > 0 && check.agreeing >= (world.isRigid() ? 0.98 : 1);
  row.with(metric::covered, check.covered).with(metric::agreeing, check.agreeing);
}

void renderScene(Runner& runner, const render::Framebuffer& framebuffer, const std::string& scene,
                 bool solid) {
  constexpr int picturesInRow = 7;
  std::vector usual =
      solid ? std::vector{1 << 12, 1 << 16, 1 << 20} : std::vector{1 << 16, 1 << 20, 1 << 24};
  if (runner.quick()) usual = {usual.front() / 8};
  double msPerBody = 0;
  for (const int bodies : runner.bodyCounts(usual)) {
    Result bare{"opengl", solid ? "spheres" : "stars", bodies, "single"};
    bare.with(metric::scene, scene)
        .with(metric::picture, fmt::format("{}x{}", framebuffer.size().x, framebuffer.size().y));
    runner.measure(bare, [&](Result& row) {
      requireRoomToDraw((solid ? 2.25 : 1) * sizeof(glm::vec4) * bodies);
      runner.requirePatienceFor(picturesInRow * msPerBody * bodies);
      const Layer options{{"bodies", std::to_string(bodies)},
                          {"seed", std::to_string(runner.options().seed)}};
      measurePicture(runner, loadScene(scene, options, runner.platforms()).world, framebuffer, row);
      msPerBody = row.timing.medianMs / bodies;
    });
  }
}

}  // namespace

void runRender(Runner& runner) {
  runner.begin({"render",
                "pictures",
                "Drawing",
                "A whole picture of so many bodies, all of them in view, until OpenGL is done.",
                {{&metric::medianMs, &metric::size}}});
  const auto context = useOpenGl(runner);
  if (!context) return;
  const render::Framebuffer framebuffer(runner.quick() ? glm::ivec2(480, 270)
                                                       : glm::ivec2(1920, 1080));
  renderScene(runner, framebuffer, "cube", false);
  renderScene(runner, framebuffer, "galaxies", false);
  renderScene(runner, framebuffer, "pile", true);
}

}  // namespace lockstep::bench
