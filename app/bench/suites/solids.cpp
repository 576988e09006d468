// Times whole scenes of solids in motion, with the variants that `auto` picks for them.
#include "app/bench/suites.hpp"
#include "app/experiments/step_trial.hpp"
#include "sim/scene/solids/fill.hpp"

namespace lockstep::bench {
namespace {

struct SolidScene {
  std::string_view name;
  int stepsBefore;
  // 0 for the pyramid, whose size is fixed.
  int bodiesOnGpu;
  int bodiesOnCpu;
  int bodiesWhenQuick;
};

constexpr int pyramidBodies = 141;
constexpr std::string_view boxHeap = "box-heap";
constexpr std::array scenes{
    SolidScene{"pyramid", 300, 0, 0, 0}, SolidScene{"rubble", 100, 300'000, 3000, 200},
    SolidScene{"pile", 100, 1 << 22, 3000, 200}, SolidScene{boxHeap, 480, 510'000, 500, 30}};

// Loose boxes fall on a floor, from up to 8 m, with the options of `pile`.
RunSpec heapOfBoxes(Runner& runner, const Platform& platform, int boxes) {
  RunSpec scene = runner.scene("pile", platform, 1);
  World& world = scene.world = {.materials = scene.world.materials, .field = scene.world.field};
  world.walls.emplace_back();
  constexpr double volumeEach = 0.0277;
  const double height = std::min(8.0, std::cbrt(boxes * volumeEach));
  const double side = std::sqrt(boxes * volumeEach / height);
  addFill(world,
          {.count = boxes,
           .region =
               Region::box({0, 0, 0.1 + height / 2}, 0.5 * Vec3d{side, side, height}, {0, 0, 0, 1}),
           .shapes = {ShapeKind::box},
           .smallestRadius = 0.1,
           .largestRadius = 0.1,
           .elongation = 1.2,
           .density = 1000},
          world.walls, scene.options.seed);
  return scene;
}

void measureScene(Runner& runner, const Platform& platform, const SolidScene& wanted, int bodies,
                  Result& row) {
  Stopwatch stopwatch;
  RunSpec scene = wanted.name == boxHeap ? heapOfBoxes(runner, platform, bodies)
                                         : runner.scene(std::string(wanted.name), platform, bodies);
  World& world = scene.world;
  Settings settings = platform.resolve(scene.options.settings, workloadOf(world));
  settings.instruments = false;
  const std::unique_ptr<Backend> backend = platform.load(world, settings);
  const double startMs = stopwatch.lap();
  row = rowFor(platform, settings.solver, world.count(), settings.precision);

  constexpr int batch = 4;
  double spentMs = 0;
  for (int step = 0; step < wanted.stepsBefore; step += batch) {
    const double ms = msPerStep(*backend, batch);
    spentMs += batch * ms;
    if (step > 0) runner.requirePatienceFor(spentMs + ms * (wanted.stepsBefore - step));
  }
  row.timing = sampleTimes(runner.effort(), [&] { return msPerStep(*backend, batch); });

  backend->download(world);
  const ContactReport report = backend->contactReport();
  row.with(metric::scene, std::string(wanted.name))
      .with(metric::kernel, settings.kernel)
      .with(metric::contacts, std::int64_t{report.contacts})
      .with(metric::innerSteps, std::int64_t{1} << world.subdivision.halvings)
      .with(metric::stepIterations, std::int64_t{report.solver.iterations})
      .with(metric::residual, report.solver.residual)
      .with(metric::penetration, report.maxPenetration)
      .with(metric::startMs, startMs);
  row.correct = report.contacts > 0 && report.maxPenetration < 0.05;
}

}  // namespace

void runSolids(Runner& runner) {
  runner.begin({"solids", "scenes", "Scenes of solids in motion",
                "A whole step, with all of its inner steps: of pyramid as it falls, of rubble, of "
                "pile as it settles, and of a heap of boxes after 2 s. It is right if no overlap "
                "reaches 5%."});
  for (const Platform* platform : runner.useAll()) {
    for (const SolidScene& scene : scenes) {
      const int usual = runner.quick()              ? scene.bodiesWhenQuick
                        : platform->name() == "cpu" ? scene.bodiesOnCpu
                                                    : scene.bodiesOnGpu;
      const int bodies = usual > 0 ? runner.bodyCounts({usual}).front() : pyramidBodies;
      Result row = rowFor(*platform, automatic, bodies, runner.options().settings.precision);
      runner.measure(row.with(metric::scene, std::string(scene.name)), [&](Result& result) {
        measureScene(runner, *platform, scene, bodies, result);
      });
    }
  }
}

}  // namespace lockstep::bench
