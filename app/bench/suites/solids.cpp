// Times whole scenes of solids in motion, with the variants that `auto` picks for them.
#include <fmt/core.h>

#include <numbers>

#include "app/bench/suites.hpp"
#include "app/experiments/step_trial.hpp"
#include "engine/io/scene/scene_file.hpp"

namespace lockstep::bench {
namespace {

// The tables of a scene file for so many bodies. It runs with the options and the gravity of
// `pile`.
using TablesFor = std::string (*)(int bodies);

struct SolidScene {
  std::string_view name;
  int stepsBefore;
  // 0 for the pyramid, whose size is fixed.
  int bodiesOnGpu;
  int bodiesOnCpu;
  int bodiesWhenQuick;
  TablesFor tables = nullptr;  // null for a built-in scene
  bool againstLast = false;    // it is the scene before, with one thing changed
};

// Loose grains fall on a floor, from up to 8 m.
std::string heapOf(std::string_view shape, int count) {
  constexpr double volumeEach = 0.0277;
  // A small region loses much of its room at its sides.
  const double volume = (count < 10'000 ? 2 * count + 50 : count) * volumeEach;
  const double height = std::min(8.0, std::cbrt(volume));
  const double side = std::sqrt(volume / height);
  return fmt::format(R"([[plane]]
point = [0, 0, 0]
normal = [0, 0, 1]
[[fill]]
count = {0}
shapes = ["{1}"]
radius = 0.1
elongation = 1.2
density = 1000
box = {{ center = [0, 0, {2}], half_extents = [{3}, {3}, {4}] }}
)",
                     count, shape, 0.1 + height / 2, side / 2, height / 2);
}

// Spheres fall to the bottom of a turning drum, up to 10 m across. As a mesh, it has a triangle for
// every ten of them.
std::string drumOf(bool asMesh, int count) {
  constexpr double volumeEach = 0.0025;
  const double radius = std::min(5.0, std::cbrt(count * volumeEach / 4));
  const double half = count * volumeEach / (2 * std::numbers::pi * radius * radius);
  const int segments = std::max(12, static_cast<int>(0.4 * std::sqrt(count)));
  const int bands = asMesh ? std::max(1, count / 20 / segments - 1) : 1;
  std::string profile = fmt::format("[0, {}]", -half);
  for (int i = 0; i <= bands; ++i)
    profile += fmt::format(", [{}, {}]", radius, half * (2.0 * i / bands - 1));
  const std::string wall =
      asMesh ? fmt::format("[[mesh]]\nrotation = [90, 0, 0]\nsegments = {}", segments)
             : "[[vessel]]\naxis = [0, 1, 0]";
  return fmt::format(R"({}
profile = [{}, [0, {}]]
motion = {{ angular_velocity = [0, 0.3, 0] }}
[[fill]]
count = {}
radius = [0.04, 0.06]
cylinder = {{ center = [0, 0, 0], axis = [0, 1, 0], radius = {}, half_length = {} }}
)",
                     wall, profile, half, count, radius, half);
}

std::string pileWith(double rolling, int count) {
  return fmt::format("[world]\nrolling_friction = {}\n[[pile]]\ncount = {}\n", rolling, count);
}

constexpr int pyramidBodies = 141;
constexpr std::array plainScenes{
    SolidScene{"pyramid", 300, 0, 0, 0}, SolidScene{"rubble", 100, 300'000, 3000, 200},
    SolidScene{"pile", 100, 1 << 22, 3000, 200},
    SolidScene{"box-heap", 480, 510'000, 500, 30, [](int count) { return heapOf("box", count); }}};
constexpr std::array machineScenes{
    SolidScene{"hull-heap", 480, 100'000, 500, 30, [](int count) { return heapOf("hull", count); }},
    SolidScene{"pile", 100, 1 << 20, 3000, 200, [](int count) { return pileWith(0, count); }},
    SolidScene{"rolling-pile", 100, 1 << 20, 3000, 200,
               [](int count) { return pileWith(0.005, count); }, true},
    SolidScene{"vessel-drum", 600, 1'000'000, 2000, 60,
               [](int count) { return drumOf(false, count); }},
    SolidScene{"mesh-drum", 600, 1'000'000, 2000, 60, [](int count) { return drumOf(true, count); },
               true}};

RunSpec sceneFor(Runner& runner, const Platform& platform, const SolidScene& wanted, int bodies) {
  if (wanted.tables == nullptr) return runner.scene(std::string(wanted.name), platform, bodies);
  RunSpec scene = runner.scene("pile", platform, 1);
  const Vec3d field = scene.world.field;
  scene.world = makeWorld(parseSceneRecipe(wanted.tables(bodies), {}).recipe, scene.options.seed);
  scene.world.field = field;
  return scene;
}

void measureScene(Runner& runner, const Platform& platform, const SolidScene& wanted, int bodies,
                  Result& row) {
  Stopwatch stopwatch;
  RunSpec scene = sceneFor(runner, platform, wanted, bodies);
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

void measureScenes(Runner& runner, std::span<const SolidScene> scenes) {
  for (const Platform* platform : runner.useAll()) {
    double lastMs = 0;
    for (const SolidScene& scene : scenes) {
      const int usual = runner.quick()              ? scene.bodiesWhenQuick
                        : platform->name() == "cpu" ? scene.bodiesOnCpu
                                                    : scene.bodiesOnGpu;
      const int bodies = usual > 0 ? runner.bodyCounts({usual}).front() : pyramidBodies;
      const double beforeMs = std::exchange(lastMs, 0);
      Result row = rowFor(*platform, automatic, bodies, runner.options().settings.precision);
      runner.measure(row.with(metric::scene, std::string(scene.name)), [&](Result& result) {
        measureScene(runner, *platform, scene, bodies, result);
        lastMs = result.timing.medianMs;
        if (scene.againstLast && beforeMs > 0) result.with(metric::overPlain, lastMs / beforeMs);
      });
    }
  }
}

}  // namespace

void runSolids(Runner& runner) {
  runner.begin({"solids", "scenes", "Scenes of solids in motion",
                "A whole step, with all of its inner steps: of pyramid as it falls, of rubble, of "
                "pile as it settles, and of a heap of boxes after 2 s. It is right if no overlap "
                "reaches 5%."});
  measureScenes(runner, plainScenes);
}

void runMachines(Runner& runner) {
  runner.begin({"machines", "scenes", "Hulls, rolling friction and meshes",
                "A whole step: of a heap of stones with 20 vertices after 2 s, of a settling pile "
                "without and with rolling friction, and of spheres in a turning drum after 2.5 s, "
                "as a vessel and as a mesh. It is right if no overlap reaches 5%."});
  measureScenes(runner, machineScenes);
}

}  // namespace lockstep::bench
