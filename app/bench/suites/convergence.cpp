// Times how soon each sparse solver reaches a residual, on the contact problem of one step.
#include <fmt/core.h>

#include "app/bench/suites.hpp"
#include "app/experiments/step_trial.hpp"
#include "sim/core/errors.hpp"
#include "sim/scene/solids/patterns.hpp"

namespace lockstep::bench {
namespace {

constexpr std::string_view baseline = "sor-colored";

struct Frame {
  std::string_view scene;
  int stepsBefore;
  // Bodies, or the pyramid's levels.
  int onGpu;
  int onCpu;
  int whenQuick;
  double limitMs;
};

constexpr std::array framesToSolve{Frame{"avalanche", 150, 100'000, 2000, 100, 1000},
                                   Frame{"pile", 400, 100'000, 2000, 100, 1000},
                                   Frame{"pyramid", 0, 100, 15, 4, 5000}};

// Square, of wooden cubes, with the options of `pile`, and with no forces to start from.
RunSpec pyramidOf(Runner& runner, const Platform& platform, int levels) {
  RunSpec scene = runner.scene("pile", platform, 1);
  World& world = scene.world = {.materials = scene.world.materials, .field = scene.world.field};
  world.walls.emplace_back();
  const auto cube = Shape<double>::box({0.2, 0.2, 0.2});
  addPattern(world, {.body = {.mass = 600 * cube.volume(), .position = {0, 0, 0.2}},
                     .rigidBody = {.shape = cube},
                     .pattern = PyramidPattern{.levels = levels, .square = true, .gap = 0.02}});
  return scene;
}

// The state from which the solvers take a step, of a length that needs no inner steps.
RunSpec stateOf(Runner& runner, const Platform& platform, const Frame& frame, int size) {
  RunSpec state = frame.scene == "pyramid" ? pyramidOf(runner, platform, size)
                                           : runner.scene(frame.scene, platform, size);
  Settings& settings = state.options.settings;
  settings.solver = automatic;
  if (frame.stepsBefore > 0) {
    state.world = afterSteps(platform, platform.resolve(settings, workloadOf(state.world)),
                             state.world, frame.stepsBefore);
  }
  settings.dt = std::ldexp(settings.dt, -std::exchange(state.world.subdivision, {}).halvings);
  return state;
}

void measureSolve(Runner& runner, const Platform& platform, const RunSpec& state, double tolerance,
                  double limitMs, Result& row) {
  Settings settings = state.options.settings;
  settings.solver = row.variant;
  settings = platform.resolve(settings, workloadOf(state.world));
  settings.instruments = false;
  SolverLimits& limits = settings.limits;
  limits.tolerance = tolerance;
  limits.iterations = 1 << 24;
  limits.checkEvery = 20;
  // A display's watchdog may have set less.
  limits.mostMs = limits.mostMs > 0 ? std::min(limits.mostMs, limitMs) : limitMs;

  ContactReport report;
  row.timing = sampleTimes(runner.briefEffort(), [&] {
    const std::unique_ptr<Backend> backend = platform.load(state.world, settings);
    msPerStep(*backend, 1);
    report = backend->contactReport();
    if (report.solver.outOfTime) {
      throw InputError(fmt::format("the residual is still {:.1e} after {:g} s and {} iterations",
                                   report.solver.residual, limits.mostMs / 1e3,
                                   report.solver.iterations));
    }
    return report.residuals().back().ms;
  });
  row.with(metric::contacts, std::int64_t{report.contacts})
      .with(metric::stepIterations, std::int64_t{report.solver.iterations});
  row.correct = report.solver.converged && report.contacts > 0 && report.maxPenetration < 0.05;
}

void measureFrame(Runner& runner, const Platform& platform, const Frame& frame,
                  const RunSpec& state) {
  for (const std::string_view solver : {baseline, {"accelerated"}, {"apgd"}}) {
    if (!runner.wants("solver", solver)) continue;
    for (const double tolerance : {1e-2, 1e-3, 1e-4}) {
      Result row = rowFor(platform, solver, state.world.count(), state.options.settings.precision);
      row.with(metric::scene, std::string(frame.scene)).with(metric::tolerance, tolerance);
      runner.measure(row, [&](Result& result) {
        measureSolve(runner, platform, state, tolerance, frame.limitMs, result);
      });
      // It would not reach a smaller residual either.
      if (!runner.results().back().skipped.empty()) break;
    }
  }
}

}  // namespace

void runConvergence(Runner& runner) {
  runner.begin({"convergence", "residuals", "Time to accuracy",
                "One solve, with its setup, until the residual meets the tolerance: of avalanche "
                "as it flows, of pile as it settles, and of a pyramid's first step."});
  for (const Platform* platform : runner.useAll()) {
    for (const Frame& frame : framesToSolve) {
      const int usual = runner.quick()              ? frame.whenQuick
                        : platform->name() == "cpu" ? frame.onCpu
                                                    : frame.onGpu;
      const int size = frame.scene == "pyramid" ? usual : runner.bodyCounts({usual}).front();
      runner.attempt(*platform, size, [&] {
        measureFrame(runner, *platform, frame, stateOf(runner, *platform, frame, size));
      });
    }
  }
  runner.addSpeedUps(metric::overSorColored, [](const Result& base, const Result& row) {
    return base.variant == baseline && base.backend == row.backend &&
           base.settingsText() == row.settingsText();
  });
}

}  // namespace lockstep::bench
