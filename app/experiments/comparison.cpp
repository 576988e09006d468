#include "app/experiments/comparison.hpp"

#include <fmt/core.h>

#include "app/experiments/step_trial.hpp"
#include "gpu/lab/trials.hpp"
#include "sim/core/cancellation.hpp"

namespace lockstep {
namespace {

constexpr Effort effortForEachValue{.budgetMs = 250};
// A fixed number of samples, so that every variant takes the same steps. See StepTrial::time.
constexpr Effort effortWithContact{.budgetMs = 0, .leastSamples = 5};

}  // namespace

std::string summaryOf(const ComparisonReport& report) {
  std::string text = fmt::format("compared each {}, in ms {}:", report.option, report.timeOf);
  for (const ComparisonReport::Row& row : report.rows) {
    if (!row.measured()) continue;
    text += fmt::format(" {} {:.3g}{}{},", row.value, row.timing.medianMs,
                        row.timing.reliable() ? "" : " (unreliable)",
                        row.checked ? "" : " (not checked)");
  }
  text.pop_back();
  return text;
}

Comparison::Comparison(Platforms& platforms, Readout& simulation, const std::string& option)
    : platforms_(platforms),
      options_(simulation.options()),
      workload_(simulation.workload()),
      start_(simulation.currentWorld()),
      report_{.option = option,
              .fromStep = simulation.step(),
              .running = true,
              .platform = simulation.plan().platform,
              .precision = simulation.plan().settings.precision} {
  const Options inUse = optionsInUse(options_, simulation.plan());
  const Settings& settings = inUse.settings;
  if (inUse.text(option) == notUsed || (option == "block-size" && settings.blockSize == 0) ||
      start_.count() == 0) {
    throw InputError(fmt::format("there is no {} to compare in this scene on the {} back end",
                                 option, inUse.backend));
  }
  // Pin the choices that `auto` made, so that only the compared option changes.
  if (option != "backend") {
    options_.backend = inUse.backend;
    if (settings.kernel != notUsed) options_.settings.kernel = settings.kernel;
    // When comparing kernels, leave sync unpinned: not every kernel runs with every strategy.
    if (settings.sync != notUsed && option != "kernel") options_.settings.sync = settings.sync;
  }

  const bool ofForces = !workload_.rigid || option == "kernel" || option == "block-size";
  report_.timeOf = option == "reduce" ? "a sum" : "a step";
  report_.errorOf = option == "reduce" ? "sum error" : ofForces ? "force error" : "residual";
  for (const Choice& choice : choicesFor(optionNamed(option), platforms, options_, workload_)) {
    if (choice.variant.name != automatic)
      report_.rows.push_back({std::string(choice.variant.name), choice.unavailableReason});
  }
}

void Comparison::measureNext() {
  ComparisonReport::Row& row = report_.rows.at(next_++);
  report_.running = next_ < report_.rows.size();
  try {
    const Plan plan = makePlan(
        platforms_, afterChange(platforms_, options_, {report_.option, row.value}), workload_);
    const CoreWait wait;
    if (report_.option == "reduce") {
      measureReduction(row);
    } else {
      measureSteps(plan, row);
    }
    row.timing.waiting = wait.share();
  } catch (const std::runtime_error& error) {
    Cancellation().throwIfWanted();
    row.unavailableReason = error.what();
  }
}

void Comparison::measureSteps(const Plan& plan, ComparisonReport::Row& row) const {
  StepTrial trial(*plan.platform, plan.settings, start_);
  row.error = report_.errorOf == "residual"
                  ? trial.backend().contactReport().solver.residual
                  : sampledForceError(trial.afterOneStep(), plan.settings);
  row.checked = canBeChecked(plan.settings);
  row.facts = trial.backend().kernelFacts();
  if (row.facts && row.facts->launch) row.occupancy = row.facts->launch->occupancy;
  row.timing =
      trial.time(plan.settings.substeps, workload_.rigid ? effortWithContact : effortForEachValue);
}

// Times the sum of the kinetic energies, as the diagnostics compute it.
void Comparison::measureReduction([[maybe_unused]] ComparisonReport::Row& row) const {
  if constexpr (gpu::builtWithCuda) {
    std::vector<double> energies;
    long double exact = 0;
    for (const Body& body : start_.bodies)
      exact += energies.emplace_back(body.mass * dot(body.velocity, body.velocity) / 2);
    const Trial<double> trial =
        gpu::reductionTrial<double>(gpu::findDevice(options_.device), row.value, energies);
    row.timing = sampleTimes(effortForEachValue, trial.timeMs);
    const long double error = std::abs(trial.result().front() - exact);
    row.error = static_cast<double>(exact > 0 ? error / exact : error);
  }
}

}  // namespace lockstep
