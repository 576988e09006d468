#include <algorithm>

#include "app/bench/suites.hpp"
#include "app/experiments/step_trial.hpp"
#include "engine/accuracy.hpp"
#include "gpu/lab/trials.hpp"

namespace lockstep::bench {
namespace {

constexpr int substeps = 100;

bool sameStreams(const Result& a, const Result& b) {
  return sameWork(a, b) && a.number(metric::streams) == b.number(metric::streams);
}

std::vector<int> streamCounts(const Runner& runner, std::vector<int> usual) {
  const bool named = runner.request().options.has("streams");
  return named ? std::vector{runner.options().settings.streams} : std::move(usual);
}

void compareStrategies(Runner& runner, const Platform& cuda, int bodies) {
  constexpr int checkedSteps = 5;
  const Workload workload{bodies, false, 0};
  const RunSpec scene = runner.scene("cube", cuda, bodies, {{"sync", "device"}, {"streams", "1"}});
  Settings settings = cuda.resolve(scene.options.settings, workload);
  if (settings.kernel == racyKernel) settings.dt = motionlessDt;
  const World expected = afterSteps(cuda, settings, scene.world, checkedSteps);
  const double error = sampledForceError(expected, settings);
  settings.substeps = substeps;

  for (const int streams :
       streamCounts(runner, runner.quick() ? std::vector{1, 2} : std::vector{1, 2, 4, 8})) {
    for (const Variant& strategy : cuda.variants(Axis::sync)) {
      if (!runner.wants("sync", strategy.name)) continue;
      settings.sync = strategy.name;
      settings.streams = streams;
      Result row = rowFor(cuda, strategy.name, bodies, settings.precision);
      runner.measure(row.with(metric::streams, std::int64_t{streams}), [&](Result& result) {
        const Settings resolved = cuda.resolve(settings, workload);
        StepTrial trial(cuda, resolved, scene.world);
        runner.requirePatienceFor(4 * substeps * trial.firstStepMs());
        result.timing = trial.time(substeps, runner.briefEffort());
        const World world = afterSteps(cuda, resolved, scene.world, checkedSteps);
        result.correct =
            differenceBetween(world, expected).bodies == 0 && error <= forceToleranceFor(settings);
        result.checked = canBeChecked(resolved);
        result.with(metric::kernel, settings.kernel);
      });
    }
  }
}

void compareWaits([[maybe_unused]] Runner& runner, [[maybe_unused]] const Platform& cuda) {
  if constexpr (gpu::builtWithCuda) {
    const gpu::Device device = gpu::findDevice(runner.options().device);
    for (const int streams : streamCounts(runner, {1, 2, 4, 8, 16, 32})) {
      for (const bool eachStream : {false, true}) {
        runner.measure(
            {std::string(cuda.name()), eachStream ? "stream-waits" : "device-wait", streams, "int"},
            [&](Result& row) {
              const Trial<int> trial = gpu::waitTrial(device, streams, eachStream);
              row.timing = sampleTimes(runner.effort(), trial.timeMs);
              row.correct = trial.result() == std::vector<int>(streams, 1);
            });
      }
    }
  }
}

}  // namespace

void runSync(Runner& runner) {
  runner.begin({"sync",
                "strategies",
                "Sync strategies",
                "A step in frames of 100, by number of bodies. All must give the same bits.",
                {{&metric::medianMs, &metric::streams}}});
  if (const Platform* cuda = runner.use("cuda")) {
    const std::vector<int> usual =
        runner.quick() ? std::vector{1024} : std::vector{128, 1024, 4096, 16384};
    for (const int bodies : runner.bodyCounts(usual))
      runner.attempt(*cuda, bodies, [&] { compareStrategies(runner, *cuda, bodies); });
    runner.addSpeedUps(metric::speedUp, sameStreams);
  }

  runner.begin(
      {"sync",
       "waits",
       "Waiting for streams",
       "A tiny kernel on each of so many streams, then one wait for the device or one for each.",
       {{&metric::medianMs, &metric::size}}});
  if (const Platform* cuda = runner.use("cuda")) {
    compareWaits(runner, *cuda);
    runner.addSpeedUps(metric::speedUp, sameWork);
  }
}

}  // namespace lockstep::bench
