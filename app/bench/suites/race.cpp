#include <algorithm>

#include "app/bench/suites.hpp"
#include "app/experiments/race_cures.hpp"
#include "app/experiments/step_trial.hpp"
#include "engine/accuracy.hpp"
#include "sim/gravity/force_probe.hpp"

namespace lockstep::bench {
namespace {

constexpr int racedSteps = 3;

struct RaceCase {
  std::string_view scene;
  int bodies;
  int blockSize;
  bool isPreset;  // a preset must diverge every time, and is also run with each cure
};

std::vector<RaceCase> raceCases(const Runner& runner) {
  const int named = runner.options().settings.blockSize;
  std::vector<RaceCase> cases;
  if (!runner.options().bodies && named == 0) cases.push_back({"planets", 8192, 1, true});
  const std::vector<int> usual =
      runner.quick() ? std::vector{128, 16384} : std::vector{128, 2048, 16384, 200000};
  for (const int bodies : runner.bodyCounts(usual)) {
    for (const int blockSize : named > 0 ? std::vector{named} : std::vector{2, 32, 128, 1024}) {
      // Many bodies in tiny blocks would take minutes.
      if (named > 0 || bodies / blockSize <= 10000)
        cases.push_back({"plummer", bodies, blockSize, false});
    }
  }
  return cases;
}

double accelerationError(const World& world, const World& right) {
  std::vector<Probe> probes(world.bodies.size());
  for (int i = 0; i < world.count(); ++i)
    probes[i] = {world.bodies[i].acceleration, right.bodies[i].acceleration};
  return relativeError(probes).overall;
}

void measureRace(const Runner& runner, const Platform& cuda, const Settings& settings,
                 const World& start, const World& right, bool mustPart, Result& row) {
  const int pairs = runner.quick() ? 3 : 10;
  int parted = 0;
  int wrong = 0;
  Difference worst;
  double error = 0;
  for (int pair = 0; pair < pairs; ++pair) {
    const World first = afterSteps(cuda, settings, start, racedSteps);
    const World second = afterSteps(cuda, settings, start, racedSteps);
    const Difference between = differenceBetween(first, second);
    parted += between.bodies > 0 ? 1 : 0;
    for (const World* copy : {&first, &second}) {
      wrong += differenceBetween(*copy, right).bodies > 0 ? 1 : 0;
      error = std::max(error, accelerationError(*copy, right));
    }
    worst = {std::max(worst.bodies, between.bodies), std::max(worst.largest, between.largest)};
  }

  StepTrial trial(cuda, settings, start);
  row.timing = trial.time(racedSteps, runner.briefEffort());
  const LaunchFacts launch =
      trial.backend().kernelFacts().value_or(KernelFacts{}).launch.value_or(LaunchFacts{});
  const std::int64_t blocks = divideRoundingUp(start.count(), settings.blockSize);
  // The race makes some source positions one step off, which changes the forces slightly. A single
  // block cannot race.
  const bool mayDiffer = settings.kernel == "racy" && blocks > 1;
  row.checked = canBeChecked(settings);
  row.correct =
      mayDiffer ? error < 0.05 && (!mustPart || parted == pairs) : parted == 0 && wrong == 0;
  row.with(metric::blocks, blocks)
      .with(metric::residentBlocks, std::int64_t{launch.residentBlocks})
      .with(metric::partedShare, 1.0 * parted / pairs)
      .with(metric::wrongShare, 0.5 * wrong / pairs)
      .with(metric::bodiesDiffering, std::int64_t{worst.bodies})
      .with(metric::largestDifference, worst.largest)
      .with(metric::error, error);
}

void runRaceCase(Runner& runner, const Platform& cuda, const RaceCase& each) {
  const RunSpec scene = runner.scene(
      each.scene, cuda, each.bodies,
      {{"kernel", "tiled"}, {"sync", "graph"}, {"block-size", std::to_string(each.blockSize)}});
  const Workload workload{each.bodies, false, 0};
  Settings settings = cuda.resolve(scene.options.settings, workload);
  const World right = afterSteps(cuda, settings, scene.world, racedSteps);

  for (const RaceSetup& setup :
       std::span(raceAndCures).first(each.isPreset ? raceAndCures.size() : 1)) {
    settings.kernel = setup.kernel;
    settings.sync = setup.sync;
    Result row = rowFor(cuda, setup.variant.name, each.bodies, settings.precision);
    row.with(metric::scene, std::string(each.scene))
        .with(metric::threadsPerBlock, std::int64_t{each.blockSize});
    runner.measure(row, [&](Result& result) {
      measureRace(runner, cuda, cuda.resolve(settings, workload), scene.world, right, each.isPreset,
                  result);
    });
  }
}

}  // namespace

void runRace(Runner& runner) {
  runner.begin({"race",
                "copies",
                "Pairs of runs of three steps from one state, by number of bodies; the time is a "
                "step's. A cure must be exact. racy cannot be shown right, and is wrong if its "
                "forces are off by 5% or the planets do not always part.",
                {{&metric::partedShare}, {&metric::bodiesDiffering}}});
  const Platform* const cuda = runner.use("cuda");
  if (cuda == nullptr) return;
  for (const RaceCase& each : raceCases(runner))
    runner.attempt(*cuda, each.bodies, [&] { runRaceCase(runner, *cuda, each); });
}

}  // namespace lockstep::bench
