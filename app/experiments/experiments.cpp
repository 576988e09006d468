#include "app/experiments/experiments.hpp"

#include <fmt/core.h>

#include "engine/io/fclib/fclib.hpp"

namespace lockstep {
namespace {

std::pair<const Platform*, int> hardwareOf(const Plan& plan) {
  return {plan.platform, plan.platform->name() == "cpu" ? plan.settings.threads : 0};
}

}  // namespace

void Experiments::compare(Platforms& platforms, Readout& simulation, const std::string& option) {
  Comparison next(platforms, simulation, option);
  comparison_.emplace(std::move(next));
  sweep_.reset();
  justBegun_ = true;
}

void Experiments::sweep(Platforms& platforms, Readout& simulation, const std::string& option) {
  Sweep next(platforms, simulation, option);
  sweep_.emplace(std::move(next));
  comparison_.reset();
  justBegun_ = true;
}

void Experiments::compareSolvers(Readout& simulation, bool warm) {
  ContactProblem problem = simulation.nextProblem();
  if (!warm) problem.start.assign(problem.count(), {});
  const Plan& plan = simulation.plan();
  solvers_ = SolverComparison(*plan.platform, plan.settings, std::move(problem),
                              fmt::format("step {}", simulation.step() + 1));
  justBegun_ = true;
}

std::vector<std::string> Experiments::compareSolvers(Readout& simulation, const std::string& file,
                                                     const SolverLimits& limits) {
  FclibFile read = readFclib(file);
  Plan plan = simulation.plan();
  plan.settings.precision = Precision::float64;
  plan.settings.limits = limits;
  std::vector<Vec3d> start(read.problem.count());
  simulation.finish();
  solvers_ =
      SolverComparison(*plan.platform, plan.settings, {std::move(read.problem), std::move(start)},
                       std::filesystem::path(file).filename().string());
  justBegun_ = true;
  return std::move(read.warnings);
}

bool Experiments::running() const {
  return (comparison_ && comparison_->report().running) || (sweep_ && sweep_->report().running) ||
         (solvers_ && solvers_->report().running);
}

std::optional<std::string> Experiments::advance() {
  if (std::exchange(justBegun_, false)) return std::nullopt;
  if (comparison_ && comparison_->report().running) {
    comparison_->measureNext();
    if (!comparison_->report().running) return summaryOf(comparison_->report());
  } else if (sweep_ && sweep_->report().running) {
    sweep_->measureNext();
    if (!sweep_->report().running) return "swept over " + sweep_->report().option;
  } else if (solvers_ && solvers_->report().running) {
    solvers_->runNext();
    if (!solvers_->report().running) return summaryOf(solvers_->report());
  }
  return std::nullopt;
}

void Experiments::stop() {
  if (comparison_) comparison_->stop();
  if (sweep_) sweep_->stop();
  if (solvers_) solvers_->stop();
}

void Experiments::forgetComparisons() {
  comparison_.reset();
  sweep_.reset();
  solvers_.reset();
  profile_.reset();
}

ComparisonReport Experiments::comparison() const {
  return comparison_ ? comparison_->report() : ComparisonReport{};
}

SweepReport Experiments::sweepReport() const { return sweep_ ? sweep_->report() : SweepReport{}; }

std::string Experiments::readCounters(Readout& simulation) {
  // This waits for all queued work, which the profiler would otherwise see too.
  simulation.measureDiagnostics();
  const KernelProfile& profile = profile_.emplace(
      profileKernel(simulation.plan(), simulation.currentWorld(), simulation.options().device));
  return fmt::format("counters of {}: {}", profile.kernel,
                     profile.counters ? profile.limit() : profile.unavailableReason);
}

SolverComparisonReport Experiments::solverComparison() const {
  return solvers_ ? solvers_->report() : SolverComparisonReport{};
}

void Experiments::measureRoofline(Readout& simulation) {
  const auto [known, isNew] = rooflineLimits_.try_emplace(hardwareOf(simulation.plan()));
  if (!isNew) return;
  // This waits for all queued work, including the diagnostics, which would disturb the measurement.
  simulation.measureDiagnostics();
  const auto [platform, threads] = known->first;
  known->second = platform->measureRoofline(threads);
}

std::optional<RooflineLimits> Experiments::rooflineLimits(const Plan& plan) const {
  const auto known = rooflineLimits_.find(hardwareOf(plan));
  return known != rooflineLimits_.end() ? known->second : std::nullopt;
}

}  // namespace lockstep
