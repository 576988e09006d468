// The loop that every prox solver shares. It runs as one team, so on a GPU the convergence check
// stays on the device and the host never waits for it.
//
// A Method has a `problem`, and supplies:
//   prepare(team)       optional: whatever setUp needs
//   setUp(k)            whatever it keeps for a contact; returns c
//   refresh(team, n)    makes slip() current, after n iterations
//   slip(k), friction(k), and the rest of what lawOf takes
//   sweep(team)         one iteration
#pragma once

#include "sim/constraints/residual.hpp"
#include "sim/constraints/residual_log.hpp"

namespace lockstep {

// Calls update(k) for all blocks at once, but for a block that has a bearer only after that one.
template <class Team, class Method, class Update>
LOCKSTEP_TASK void forEachAfterBearer(Team& team, const Method& method, Update update) {
  if constexpr (Method::hasBounds) {
    for (int borne = 0; borne < (method.hasBearers() ? 2 : 1); ++borne) {
      team.forEach(method.problem.count(), [&](int k) {
        if ((method.bounds(k).bearer != noBearer) == (borne == 1)) update(k);
      });
    }
  } else {
    team.forEach(method.problem.count(), update);
  }
}

// One projected Jacobi step, P′ = prox(P − R ξ), from the current ξ.
template <class Team, class Method>
LOCKSTEP_TASK void updateAllAtOnce(Team& team, const Method& method) {
  const auto& p = method.problem;
  forEachAfterBearer(team, method, [&](int k) {
    p.percussion[k] = jacobiUpdate(p.percussion[k], method.slip(k), p.stepSizes[k],
                                   lawOf(method, k, p.percussion));
  });
}

// The classic stopping test: |ΔP| ≤ absolute + relative · |P| in every component, over the last
// iteration. A NaN fails it.
template <class Team, class Real>
LOCKSTEP_TASK bool hasSettled(Team& team, const Problem<Real>& problem) {
  const auto within = [&](double before, double after) {
    return std::abs(after - before) <=
           problem.limits.absoluteTolerance + problem.limits.relativeTolerance * std::abs(before);
  };
  const auto fails = [&](int k) {
    const Vec3<Real> p = problem.work.previous[k];
    const Vec3<Real> q = problem.percussion[k];
    return within(p.x, q.x) && within(p.y, q.y) && within(p.z, q.z) ? 0.0 : 1.0;
  };
  return team.reduce(problem.count(), fails, Larger{}) == 0;
}

// Iterates from the warm start until the residual meets the tolerance.
template <class Method>
struct Solve {
  static constexpr int blocksPerMultiprocessor = Method::blocksPerMultiprocessor;

  Method start;

  template <class Team>
  LOCKSTEP_TASK void operator()(Team& team) const {
    Method method = start;
    const auto& problem = start.problem;
    const SolverLimits& limits = problem.limits;
    const int count = problem.count();
    if (problem.isRepeat && count == 0) return;
    ResidualLog log(problem);
    if constexpr (requires { method.prepare(team); }) method.prepare(team);
    const Residual residual(team, method);
    // One thread reads the clock, so that all leave the loop together.
    const auto outOfTime = [&] {
      const auto elapsed = [&](int) { return log.elapsedMs(); };
      return limits.mostMs > 0 && team.reduce(1, elapsed, Larger{}) > limits.mostMs;
    };

    SolverOutcome now;
    for (double ceiling = HUGE_VAL;;) {
      method.refresh(team, now.iterations);
      now.residual = residual.measure(team, method);
      const double tolerance = limits.classic() ? 0 : limits.tolerance;
      now.converged = limits.classic() && now.iterations > 0 ? hasSettled(team, problem)
                                                             : now.residual <= tolerance;
      const int cap =
          limits.iterations + (now.residual > problem.roughResidual ? limits.reserveIterations : 0);
      now.diverged = now.iterations > 0 && !(now.residual < ceiling);
      const bool done =
          now.converged || now.diverged || now.iterations >= cap || !std::isfinite(now.residual);
      now.outOfTime = !done && now.iterations > 0 && outOfTime();
      log.add(now.iterations, now.residual, done || now.outOfTime);
      if (done || now.outOfTime) break;
      // With safe step sizes the residual may rise for a while. With over-relaxation, a large rise
      // counts as divergence.
      if (now.iterations == 0 && limits.relaxation > 1) ceiling = 2 * std::fmax(now.residual, 1.0);

      const int left = cap - now.iterations;
      for (int batch = left < limits.checkEvery ? left : limits.checkEvery; batch > 0; --batch) {
        if constexpr (requires { Team::throwIfCancelled(); }) Team::throwIfCancelled();
        if (batch == 1 && limits.classic())
          team.forEach(count, [&](int k) { problem.work.previous[k] = problem.percussion[k]; });
        method.sweep(team);
        ++now.iterations;
      }
    }
    team.once([&] {
      *problem.outcome = now;
      *problem.samples = log.size();
    });
  }
};

}  // namespace lockstep
