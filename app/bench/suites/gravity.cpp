#include <algorithm>

#include "app/bench/suites.hpp"
#include "app/experiments/step_trial.hpp"
#include "engine/accuracy.hpp"

namespace lockstep::bench {
namespace {

constexpr int stepsToSolution = 20;
constexpr int largestSolved = 131072;

struct GravitySize {
  int bodies;
  Precision precision;
};

std::vector<GravitySize> gravitySizes(const Runner& runner, const Platform& platform) {
  using enum Precision;
  const Options& options = runner.options();
  if (options.bodies) return {{*options.bodies, options.settings.precision}};
  const bool onGpu = platform.name() != "cpu";
  std::vector<GravitySize> sizes{{1024, float32}, {4096, float32}};
  if (onGpu || !runner.quick()) sizes.insert(sizes.end(), {{16384, float32}, {100000, float32}});
  if (onGpu && !runner.quick()) sizes.push_back({1 << 20, float32});
  sizes.push_back({4096, float64});
  if (onGpu && !runner.quick()) sizes.push_back({131072, float64});
  std::erase_if(
      sizes, [&](GravitySize size) { return !runner.wants("precision", nameOf(size.precision)); });
  return sizes;
}

// Also compares accelerations, because a last-bit difference can vanish when velocities are
// rounded.
bool sameBits(const World& a, const World& b) {
  return differenceBetween(a, b).bodies == 0 &&
         std::equal(a.bodies.begin(), a.bodies.end(), b.bodies.begin(),
                    [](const Body& p, const Body& q) { return p.acceleration == q.acceleration; });
}

bool sameKernel(const Result& a, const Result& b) {
  return a.timing.medianMs > 0 && a.backend == b.backend && a.variant == b.variant &&
         a.precision == b.precision;
}

// Extrapolates from the kernel's previous size, or from a small trial. The estimate only decides
// whether to skip the row.
double expectedStepMs(Runner& runner, const Platform& platform, const Settings& settings,
                      const Result& row) {
  const auto scaled = [&](double ms, double bodies) {
    return ms * std::pow(static_cast<double>(row.size) / bodies,
                         settings.kernel == treeKernel ? 1.1 : 2);
  };
  const std::vector<Result>& earlier = runner.results();
  const auto last = std::find_if(earlier.rbegin(), earlier.rend(),
                                 [&](const Result& each) { return sameKernel(each, row); });
  if (last != earlier.rend()) return scaled(last->timing.medianMs, static_cast<double>(last->size));
  const int few = platform.name() == "cpu" ? 4096 : 65536;
  if (row.size <= few) return 0;
  return scaled(
      StepTrial(platform, settings, runner.scene("cube", platform, few).world).firstStepMs(), few);
}

double shareOfCopies(Backend& backend, Settings settings) {
  settings.instruments = true;
  backend.configure(settings);
  backend.advance(1, 0);
  backend.advance(1, 1);
  backend.finish();
  const StageTimes stages = backend.takeTimeReports().back().stages;
  return stages[Stage::copy] / stages.total();
}

void measureKernel(Runner& runner, const Platform& platform, const Settings& settings,
                   const World& start, Result& row) {
  // Each of two trials computes the forces twice.
  runner.requirePatienceFor(4 * expectedStepMs(runner, platform, settings, row));
  const World first = StepTrial(platform, settings, start).afterOneStep();
  StepTrial trial(platform, settings, start);
  const double error = sampledForceError(first, settings);
  const bool repeatable = sameBits(first, trial.afterOneStep());
  row.checked = canBeChecked(settings);
  row.correct = repeatable && error <= forceToleranceFor(settings);
  row.timing = trial.time(static_cast<int>(std::clamp(20 / trial.firstStepMs(), 1.0, 100.0)),
                          runner.effort());

  const double solutionMs = (stepsToSolution + 1) * row.timing.medianMs;
  if (row.size > largestSolved) {
    row.note = "20 steps: only up to " + std::to_string(largestSolved) + " bodies";
  } else if (!runner.hasPatienceFor(solutionMs)) {
    row.note = "20 steps: needs --patience " + std::to_string(std::lround(solutionMs / 1e3 + 1));
  } else {
    Stopwatch stopwatch;
    afterSteps(platform, settings, start, stepsToSolution);
    row.with(metric::solutionMs, stopwatch.lap());
  }
  row.with(metric::interactions, perSecond(std::pow(start.count(), 2), row));
  const std::optional<KernelFacts> facts = trial.backend().kernelFacts();
  if (facts) {
    const double flops = perSecond(facts->flops, row);
    row.with(metric::flops, flops)
        .with(metric::shareOfPeak,
              flops / runner.rooflineLimits(platform).flopsPerSecond(settings.precision))
        .with(metric::intensity, facts->intensity());
  }
  if (facts && facts->launch) {
    row.with(metric::occupancy, facts->launch->occupancy)
        .with(metric::registers, std::int64_t{facts->launch->registers})
        .with(metric::blockSize, std::int64_t{facts->launch->blockSize})
        .with(metric::copyShare, shareOfCopies(trial.backend(), settings));
  }
  row.with(metric::forceError, error)
      .with(metric::repeatable, repeatable)
      .with(metric::sync, settings.sync);
}

void runGravitySize(Runner& runner, const Platform& platform, GravitySize size) {
  const RunSpec scene = runner.scene("cube", platform, size.bodies,
                                     {{"precision", std::string(nameOf(size.precision))}});
  const Workload workload{size.bodies, false, 0};
  Settings settings = scene.options.settings;
  const Settings named = platform.resolve(settings, workload);
  const std::string& wanted = named.kernel;
  // A user's kernel is timed beside the built-in ones.
  const bool besideOthers = named.userKernel != nullptr;
  settings.kernel = automatic;
  const std::string automaticKernel = platform.resolve(settings, workload).kernel;

  for (const Variant& kernel : platform.variants(Axis::kernel)) {
    if (runner.request().options.has("kernel") && kernel.name != wanted && !besideOthers) continue;
    settings.kernel = kernel.name;
    settings.dt = kernel.name == racyKernel ? motionlessDt : scene.options.settings.dt;
    runner.measure(rowFor(platform, kernel.name, size.bodies, size.precision), [&](Result& row) {
      measureKernel(runner, platform, platform.resolve(settings, workload), scene.world, row);
      row.with(metric::pickedByAuto, kernel.name == automaticKernel);
    });
  }
}

// Fits the exponent to the three largest sizes, because launch overhead dominates the small ones.
void addExponents(std::vector<Result>& results) {
  for (Result& row : results) {
    std::vector<Point> points;
    bool reliable = true;
    for (auto other = results.rbegin(); other != results.rend() && points.size() < 3; ++other) {
      if (!sameKernel(*other, row)) continue;
      points.push_back({static_cast<double>(other->size), other->timing.medianMs});
      reliable = reliable && other->timing.reliable();
    }
    const std::optional<double> exponent = fitExponent(points);
    if (exponent && row.skipped.empty()) row.compare(metric::exponent, *exponent, reliable);
  }
}

void runEqualMasses(Runner& runner, const Platform& platform, GravitySize size) {
  const RunSpec scene = runner.scene("plummer", platform, size.bodies,
                                     {{"precision", std::string(nameOf(size.precision))}});
  Settings settings = scene.options.settings;
  for (const char* kernel : {"symmetric", "tensor"}) {
    if (!runner.wants("kernel", kernel)) continue;
    settings.kernel = kernel;
    runner.measure(rowFor(platform, kernel, size.bodies, size.precision), [&](Result& row) {
      measureKernel(runner, platform, platform.resolve(settings, workloadOf(scene.world)),
                    scene.world, row);
    });
  }
}

void runBlockSizes(Runner& runner, const Platform& cuda, int bodies) {
  const RunSpec scene = runner.scene("cube", cuda, bodies);
  Settings settings = scene.options.settings;
  if (settings.kernel == automatic) settings.kernel = "tiled";
  if (settings.kernel == racyKernel) settings.dt = motionlessDt;
  for (int threads = 8; threads <= 1024; threads *= 2) {
    if (!runner.wants("block-size", std::to_string(threads))) continue;
    settings.blockSize = threads;
    Result row = rowFor(cuda, settings.kernel, bodies, settings.precision);
    runner.measure(row.with(metric::threadsPerBlock, std::int64_t{threads}), [&](Result& result) {
      const Settings resolved = cuda.resolve(settings, workloadOf(scene.world));
      StepTrial trial(cuda, resolved, scene.world);
      runner.requirePatienceFor(4 * trial.firstStepMs());
      const double error = sampledForceError(trial.afterOneStep(), resolved);
      result.checked = canBeChecked(resolved);
      result.correct = error <= forceToleranceFor(resolved);
      result.timing = trial.time(1, runner.briefEffort());
      result.with(metric::forceError, error);
      if (const auto facts = trial.backend().kernelFacts(); facts && facts->launch)
        result.with(metric::occupancy, facts->launch->occupancy);
    });
  }
}

}  // namespace

void runGravity(Runner& runner) {
  runner.begin(
      {"gravity",
       "kernels",
       "Gravity kernels",
       "A whole step of the cube scene, by number of bodies. racy's bodies are held still.",
       {{&metric::interactions, &metric::size}, {&metric::medianMs, &metric::size}}});
  const auto platforms = runner.useAll();
  for (const Platform* platform : platforms) {
    for (const GravitySize size : gravitySizes(runner, *platform))
      runner.attempt(*platform, size.bodies, [&] { runGravitySize(runner, *platform, size); });
  }
  runner.addSpeedUpsOver("serial", metric::overSerial);
  runner.addSpeedUpsOver("openmp", metric::overOpenmp);
  addExponents(runner.results());

  for (const Platform* platform : platforms) {
    if (platform->name() == "cpu" ||
        !(runner.wants("kernel", "symmetric") || runner.wants("kernel", "tensor")))
      continue;
    runner.begin({"gravity",
                  "equal-masses",
                  "Gravity with equal masses",
                  "A whole step of the plummer scene, whose masses are all the same.",
                  {{&metric::interactions, &metric::size}}});
    for (const GravitySize size : gravitySizes(runner, *platform)) {
      if (size.bodies < 16384) continue;
      runner.attempt(*platform, size.bodies, [&] { runEqualMasses(runner, *platform, size); });
    }
  }

  for (const Platform* platform : platforms) {
    if (platform->name() == "cpu") continue;
    runner.begin(
        {"gravity",
         "block-sizes",
         "Block size and occupancy",
         "A whole step of the cube scene under tiled, or the kernel that is named, by block size.",
         {{&metric::medianMs, &metric::threadsPerBlock}}});
    const int bodies = runner.bodyCounts({runner.quick() ? 16384 : 100000}).front();
    runner.attempt(*platform, bodies, [&] { runBlockSizes(runner, *platform, bodies); });
  }
}

}  // namespace lockstep::bench
