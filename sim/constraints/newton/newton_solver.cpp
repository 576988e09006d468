// Sweeps are cheap and solve most problems. Where they stall, Newton's method joins in, if its
// elimination is affordable. Work is counted in operations on blocks.
#include "sim/constraints/newton/newton_solver.hpp"

#include <algorithm>
#include <utility>

#include "sim/constraints/newton/proximal_newton.hpp"
#include "sim/constraints/newton/sweeps.hpp"

namespace lockstep {
namespace {

constexpr int sweepsPerDigit = 50;  // sweeps that converge more slowly have stalled
constexpr int newtonStepsPerTurn = 200;
// Newton's total work, over that of sweeping to the iteration limit
constexpr double newtonBudgetRatio = 20;
constexpr double fewestNewtonSteps = 100;    // Newton is skipped if the budget allows fewer
constexpr double mostEliminationWork = 1e8;  // about a second

// With friction either method can cycle, but seldom both in the same way, so they alternate.
void alternateWithNewton(newton::Search& search, newton::Vector& percussions) {
  const double cap = search.limits.iterations;
  const auto sweepWork = static_cast<double>(search.problem.blocks.size());
  const double budget = newtonBudgetRatio * sweepWork * cap;
  const auto plan = newton::planElimination(
      search.problem, std::min(budget / fewestNewtonSteps, mostEliminationWork));
  if (!plan) return;

  // The more a Newton step costs, the longer the sweeps get to gain a digit.
  const auto patience = static_cast<int>(std::min(5 * plan->work / sweepWork, cap / 20));
  if (patience > sweepsPerDigit) sweepUntilStalled(search, percussions, patience);

  auto stepsLeft = static_cast<int>(std::min(budget / plan->work, cap));
  for (; stepsLeft > 0 && !search.finished(); stepsLeft -= newtonStepsPerTurn) {
    takeNewtonSteps(search, percussions, *plan, std::min(stepsLeft, newtonStepsPerTurn));
    sweepUntilStalled(search, percussions, std::max(patience, sweepsPerDigit));
  }
}

}  // namespace

Solution solveByNewton(const BlockProblem& problem, std::vector<Vec3d> start,
                       const SolverLimits& limits) {
  newton::Search search(problem, std::move(start), limits);
  newton::Vector percussions = search.best();
  sweepUntilStalled(search, percussions, sweepsPerDigit);
  if (!search.finished()) alternateWithNewton(search, percussions);
  sweepUntilStalled(search, percussions, limits.iterations);
  return std::move(search).solution();
}

}  // namespace lockstep
