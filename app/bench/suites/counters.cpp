#include "app/bench/suites.hpp"
#include "app/experiments/kernel_profile.hpp"
#include "app/experiments/step_trial.hpp"
#include "engine/accuracy.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::bench {
namespace {

constexpr auto counterMetrics = [] {
  std::array<Metric, counterFigures.size()> metrics{};
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    const CounterFigure& figure = counterFigures.at(i);
    metrics.at(i) = {figure.key, figure.name, figure.meaning,
                     figure.unit == CounterFigure::share ? Metric::percent : Metric::plain};
  }
  return metrics;
}();

void measureCounters(Runner& runner, const Plan& plan, const World& start, Result& row) {
  StepTrial trial(*plan.platform, plan.settings, start);
  runner.requirePatienceFor(20 * trial.firstStepMs());
  row.correct =
      sampledForceError(trial.afterOneStep(), plan.settings) <= forceToleranceFor(plan.settings);
  row.timing = trial.time(1, runner.briefEffort());
  const KernelProfile profile = profileKernel(plan, start, runner.options().device);
  if (!profile.counters) throw InputError(profile.unavailableReason);
  const gpu::Counters& counters = *profile.counters;
  for (std::size_t i = 0; i < counterMetrics.size(); ++i)
    row.with(counterMetrics.at(i), counters.*counterFigures.at(i).value);
  row.with(metric::leadingStall, std::string(counters.stalls.front().name))
      .with(metric::stallShare, counters.stalls.front().share)
      .with(metric::limit, profile.limit());
}

}  // namespace

void runCounters(Runner& runner) {
  runner.begin({"counters",
                "kernels",
                "What limits each CUDA kernel",
                "The GPU's own counts for the longest kernel of a force computation, on the cube "
                "scene. The time is a whole step's, without the profiler.",
                {{&counterMetrics[2]}}});
  const Platform* const cuda = runner.use("cuda");
  if (cuda == nullptr) return;
  for (const int bodies : runner.bodyCounts({runner.quick() ? 16384 : 100000})) {
    runner.attempt(*cuda, bodies, [&] {
      const RunSpec scene = runner.scene("cube", *cuda, bodies);
      Settings settings = scene.options.settings;
      for (const Variant& kernel : cuda->variants(Axis::kernel)) {
        if (!runner.wants("kernel", kernel.name) || kernel.name == racyKernel) continue;
        settings.kernel = kernel.name;
        runner.measure(rowFor(*cuda, kernel.name, bodies, settings.precision), [&](Result& row) {
          measureCounters(runner, {cuda, cuda->resolve(settings, workloadOf(scene.world))},
                          scene.world, row);
        });
      }
    });
  }
}

}  // namespace lockstep::bench
