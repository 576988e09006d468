#include "app/experiments/solver_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// A solver's iteration limit is raised until it runs for about this long. Its own time limit would
// overshoot, because on a large dense problem its convergence checks are seconds apart.
constexpr double budgetMs = 250;

// Rolling friction and equality constraints have blocks too.
int contactsIn(const ContactProblem& problem) {
  const auto* const blocks = std::get_if<BlockProblem>(&problem.form);
  if (blocks == nullptr || blocks->bounds.empty()) return problem.contacts();
  return static_cast<int>(std::ranges::count_if(blocks->bounds, &Bounds<double>::isContact));
}

Solution withinBudget(const SolverTrial& trial, SolverLimits limits) {
  constexpr int mostIterations = 1000000;
  limits.iterations = 1;
  trial(limits);  // loads the kernels
  for (;;) {
    SolverRun run = trial(limits);
    const SolverOutcome& outcome = run.solution.outcome;
    if (outcome.converged || outcome.diverged || outcome.iterations < limits.iterations ||
        run.solveMs > budgetMs / 2 || limits.iterations == mostIterations)
      return std::move(run.solution);
    const double growth = std::min(budgetMs / run.solveMs, 10.0);
    limits.iterations = std::min(static_cast<int>(growth * limits.iterations), mostIterations);
  }
}

// Keeps samples that are evenly spaced on a logarithmic time axis.
std::vector<ResidualSample> thinned(const std::vector<ResidualSample>& history) {
  std::vector<ResidualSample> kept;
  for (const ResidualSample& sample : history) {
    if (kept.empty() || sample.ms > 1.03 * kept.back().ms || &sample == &history.back())
      kept.push_back(sample);
  }
  return kept;
}

}  // namespace

bool isComparisonLimit(std::string_view option) {
  return option == "relaxation" || option == "check-every" || option == "group-size";
}

bool bearsOnComparison(std::string_view option) {
  return isComparisonLimit(option) || option == "backend" || option == "device" ||
         option == "threads";
}

std::string summaryOf(const SolverComparisonReport& report) {
  std::string text = fmt::format("compared solvers on {}:", report.subject);
  for (const SolverComparisonReport::Row& row : report.rows) {
    if (row.history.empty()) continue;
    text += fmt::format(" {} {:.0e} in {:.3g} ms,", row.solver, row.outcome.residual,
                        row.history.back().ms);
  }
  text.pop_back();
  return text;
}

SolverComparison::SolverComparison(const Platform& platform, Settings settings,
                                   ContactProblem problem, std::string subject)
    : platform_(&platform),
      settings_(std::move(settings)),
      problem_(std::move(problem)),
      report_{.subject = std::move(subject), .contacts = contactsIn(problem_), .running = true} {
  if (problem_.count() == 0)
    throw InputError(fmt::format("{} has no contacts to compare the solvers on", report_.subject));
  SolverLimits& limits = settings_.limits;
  limits.absoluteTolerance = limits.relativeTolerance = 0;
  report_.tolerance = limits.tolerance = settings_.precision == Precision::float32 ? 1e-5 : 1e-8;
  for (const Variant& solver : platform.variants(Axis::solver))
    report_.rows.push_back({solver.name});
}

void SolverComparison::runNext() {
  SolverComparisonReport::Row& row = report_.rows.at(next_++);
  report_.running = next_ < report_.rows.size();
  settings_.solver = row.solver;
  try {
    const Solution solution =
        withinBudget(platform_->prepareSolve(problem_, settings_), settings_.limits);
    row.outcome = solution.outcome;
    row.history = thinned(solution.history);
  } catch (const InputError& error) {
    row.unavailableReason = error.what();
  }
}

}  // namespace lockstep
