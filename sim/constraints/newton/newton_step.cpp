#include "sim/constraints/newton/newton_step.hpp"

#include "sim/constraints/matrix_free.hpp"
#include "sim/constraints/newton/newton_solver.hpp"

namespace lockstep {
namespace {

template <class Real, class Operator>
void solveWith(HostExecutor& team, const Problem<Real>& problem, const Operator& delassus) {
  const MatrixFree<Real, Operator, StepRule::gaussSeidel> method{problem, delassus};
  const int count = problem.count();
  ResidualLog log(problem);
  const Residual residual(team, method);
  const auto measure = [&] {
    method.follow(team);
    return residual.measure(team, method);
  };
  SolverOutcome now{.residual = measure()};
  log.add(0, now.residual, false);

  // A scene's residual has each P as the velocity that it causes, so those become the unknowns.
  const auto unitOf = [&](int k) {
    return problem.movesBodies ? problem.stepSizes[k].normal : 1.0;
  };
  const auto iterate = [&](int iterations) {
    BlockProblem blocks = blocksOf(delassus, count);
    for (std::size_t i = 0; i < blocks.blocks.size(); ++i) {
      const double unit = unitOf(blocks.columns[i]);
      const auto [x, y, z] = blocks.blocks[i];
      blocks.blocks[i] = {unit * x, unit * y, unit * z};
    }
    for (int k = 0; k < std::ssize(blocks.bounds); ++k) {
      Bounds<double>& bounds = blocks.bounds[k];
      bounds = bounds.scaled((bounds.bearer != noBearer ? unitOf(bounds.bearer) : 1) / unitOf(k));
    }
    std::vector<Vec3d> start(count);
    for (int k = 0; k < count; ++k)
      start[k] = (1 / unitOf(k)) * problem.percussion[k].template as<double>();

    // Its own residual is over all of c.
    const double toOurs = blocks.drive() / residual.denominator();
    SolverLimits limits = problem.limits;
    limits.iterations = iterations;
    limits.tolerance /= toOurs;
    const double startMs = log.elapsedMs();
    const Solution solution = solveByNewton(blocks, std::move(start), limits);
    for (int k = 0; k < count; ++k)
      problem.percussion[k] = (unitOf(k) * solution.percussions[k]).template as<Real>();

    for (const auto& [iteration, ms, value] : solution.history) {
      if (iteration > 0 && iteration < solution.outcome.iterations)
        log.add({now.iterations + iteration, static_cast<float>(startMs + ms), toOurs * value},
                false);
    }
    now.iterations += solution.outcome.iterations;
    now.diverged = solution.outcome.diverged;
    // Single precision rounds the result, and Newton's own measure is safer for very large P.
    now.residual = std::max(measure(), toOurs * solution.outcome.residual);
    log.add(now.iterations, now.residual, true);
  };

  const SolverLimits& limits = problem.limits;
  if (now.residual > limits.tolerance && limits.iterations > 0) iterate(limits.iterations);
  if (now.residual > std::max(limits.tolerance, problem.roughResidual) && !now.diverged &&
      limits.reserveIterations > 0)
    iterate(limits.reserveIterations);
  now.converged = now.residual <= limits.tolerance;
  *problem.outcome = now;
  *problem.samples = log.size();
}

}  // namespace

template <class Real>
void runNewton(HostExecutor& executor, const Problem<Real>& problem,
               const DelassusOperator<Real>& delassus) {
  std::visit([&](const auto& couples) { solveWith(executor, problem, couples); }, delassus);
}

template void runNewton(HostExecutor&, const Problem<float>&, const DelassusOperator<float>&);
template void runNewton(HostExecutor&, const Problem<double>&, const DelassusOperator<double>&);

}  // namespace lockstep
