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
  int blockSize;  // 0 on the CPU
  bool isPreset;  // it is also run with each cure, and on a GPU must diverge every time
};

std::vector<RaceCase> raceCases(const Runner& runner, const Platform& platform) {
  if (platform.name() == "cpu") return {{"plummer", runner.bodyCounts({2048}).front(), 0, true}};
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

void measureRace(const Runner& runner, const Platform& platform, const Settings& settings,
                 const World& start, const World& right, bool mustPart, Result& row) {
  const int pairs = runner.quick() ? 3 : 10;
  int parted = 0;
  int wrong = 0;
  Difference worst;
  double error = 0;
  for (int pair = 0; pair < pairs; ++pair) {
    const World first = afterSteps(platform, settings, start, racedSteps);
    const World second = afterSteps(platform, settings, start, racedSteps);
    const Difference between = differenceBetween(first, second);
    parted += between.bodies > 0 ? 1 : 0;
    for (const World* copy : {&first, &second}) {
      wrong += differenceBetween(*copy, right).bodies > 0 ? 1 : 0;
      error = std::max(error, accelerationError(*copy, right));
    }
    worst = {std::max(worst.bodies, between.bodies), std::max(worst.largest, between.largest)};
  }

  StepTrial trial(platform, settings, start);
  row.timing = trial.time(racedSteps, runner.briefEffort());
  const std::optional<LaunchFacts> launch =
      trial.backend().kernelFacts().value_or(KernelFacts{}).launch;
  const std::int64_t blocks = launch ? divideRoundingUp(start.count(), settings.blockSize) : 0;
  // The race makes some source positions one step off, which changes the forces slightly. A single
  // block cannot race.
  const bool mayDiffer = settings.kernel == racyKernel && blocks != 1;
  row.checked = canBeChecked(settings);
  row.correct =
      mayDiffer ? error < 0.05 && (!mustPart || parted == pairs) : parted == 0 && wrong == 0;
  if (launch)
    row.with(metric::blocks, blocks)
        .with(metric::residentBlocks, std::int64_t{launch->residentBlocks});
  row.with(metric::partedShare, 1.0 * parted / pairs)
      .with(metric::wrongShare, 0.5 * wrong / pairs)
      .with(metric::bodiesDiffering, std::int64_t{worst.bodies})
      .with(metric::largestDifference, worst.largest)
      .with(metric::error, error);
}

void runRaceCase(Runner& runner, const Platform& platform, const RaceCase& each) {
  const bool onGpu = each.blockSize > 0;
  const std::span<const RaceSetup> setups = raceAndCures(platform.name());
  const RaceSetup& reference = setups[2];
  const RunSpec scene =
      runner.scene(each.scene, platform, each.bodies,
                   {{"kernel", reference.kernel},
                    {"sync", reference.sync},
                    {"block-size", onGpu ? std::to_string(each.blockSize) : "auto"}});
  const Workload workload{each.bodies, false, 0};
  Settings settings = platform.resolve(scene.options.settings, workload);
  const World right = afterSteps(platform, settings, scene.world, racedSteps);

  for (const RaceSetup& setup : setups.first(each.isPreset ? setups.size() : 1)) {
    settings.kernel = setup.kernel;
    settings.sync = setup.sync;
    Result row = rowFor(platform, setup.variant.name, each.bodies, settings.precision);
    row.with(metric::scene, std::string(each.scene));
    if (onGpu) row.with(metric::threadsPerBlock, std::int64_t{each.blockSize});
    runner.measure(row, [&](Result& result) {
      measureRace(runner, platform, platform.resolve(settings, workload), scene.world, right,
                  each.isPreset && onGpu, result);
    });
  }
}

}  // namespace

void runRace(Runner& runner) {
  runner.begin({"race",
                "copies",
                "The data race and its cures",
                "Pairs of runs of three steps from one state, by number of bodies; the time is a "
                "step's. A cure must be exact. racy cannot be shown right, and is wrong if its "
                "forces are off by 5% or the planets do not always part.",
                {{&metric::partedShare}, {&metric::bodiesDiffering}}});
  for (const Platform* platform : runner.useAll()) {
    for (const RaceCase& each : raceCases(runner, *platform))
      runner.attempt(*platform, each.bodies, [&] { runRaceCase(runner, *platform, each); });
  }
}

}  // namespace lockstep::bench
