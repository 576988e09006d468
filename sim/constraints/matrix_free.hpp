// The solvers that never form a dense G, and so take time and memory linear in the contacts. The
// same code runs on a team of OpenMP threads or of GPU threads.
#pragma once

#include "sim/constraints/iteration.hpp"

namespace lockstep {

template <class Real, class Operator, StepRule rule>
struct MatrixFree {
  // These solvers are bound by memory latency, which higher occupancy hides. But a coloured sweep
  // must not spill registers: a grid barrier invalidates the L1 cache, so each spill is reloaded
  // from L2.
  static constexpr int blocksPerMultiprocessor = sizeof(Real) == 8          ? 2
                                                 : rule == StepRule::jacobi ? 4
                                                 : mostResidentTiles < 3    ? 2
                                                                            : 3;

  Problem<Real> problem;
  Operator delassus;

  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> setUp(int k) const {
    problem.stepSizes[k] = stepSizesFor(delassus.stiffness(k), rule, problem.limits.relaxation);
    return delassus.constant(k);
  }

  template <class Team>
  LOCKSTEP_TASK void follow(Team& team) const {
    delassus.follow(team, problem.count(), problem.percussion);
  }

  template <class Team>
  LOCKSTEP_TASK void refresh(Team& team, int iterations) const {
    if (iterations == 0 || (rule != StepRule::jacobi && !Operator::relaxingKeepsSlips))
      follow(team);
  }

  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> slip(int k) const { return delassus.slip(k); }
  [[nodiscard]] LOCKSTEP_TASK Real friction(int k) const { return delassus.friction(k); }
};

// `jor-sparse`: the iterates of `jor`. A pass over the contacts and one over the bodies replace a
// product that grows with the square of the contacts.
template <class Real, class Operator>
struct SparseJacobi : MatrixFree<Real, Operator, StepRule::jacobi> {
  static std::int64_t teamWidth(int contacts) { return contacts; }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) const {
    updateAllAtOnce(team, *this);
    this->follow(team);
  }
};

// `sor-colored`: Gauss-Seidel, one colour at a time. Each contact sees the newest percussions and
// can take a full step, so it needs several times fewer iterations than Jacobi. The cost is one
// barrier for each colour.
template <class Real, class Operator>
struct ColoredGaussSeidel : MatrixFree<Real, Operator, StepRule::overRelaxed> {
  static std::int64_t teamWidth(int contacts) { return Colors::teamWidth(contacts); }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) const {
    const Problem<Real>& p = this->problem;
    this->delassus.sweep(team, p.colors, p.percussion, p.stepSizes, [](int, Vec3<Real>) {});
  }
};

// `accelerated`: Nesterov's momentum between coloured sweeps, so that n of them achieve about as
// much as n² plain ones. With x the result of a sweep and n the sweeps since the last restart,
//
//   y = x + n / (n + 3) (x − x_before)        x′ = sweep(y)
//
// Adaptive restart: the momentum is reset when a sweep moves against it, or makes a much larger
// change than the last one did. Each island decides that for itself. An iteration ends with the
// sweep, so the result lies in the friction cones.
template <class Real, class Operator>
struct NesterovSweeps : MatrixFree<Real, Operator, StepRule::gaussSeidel> {
  static std::int64_t teamWidth(int contacts) { return Colors::teamWidth(contacts); }
  static constexpr bool findsIslands = true;

  int sweeps = 0;

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) {
    const Problem<Real>& p = this->problem;
    team.forEach(p.count(), [&](int k) {
      const Island& island = p.work.islands.of(k);
      const int run = sweeps - island.lastRestart;
      const Vec3<Real> x = p.percussion[k];
      if (run >= 2) {
        const Real momentum = std::fmin(Real(run - 1) / Real(run + 2), Real(island.mostMomentum));
        p.percussion[k] = addScaled(x, momentum, x - p.work.before[k]);
      }
      p.work.before[k] = x;
    });
    if (sweeps >= 2 && Operator::relaxingKeepsSlips) this->follow(team);

    const bool tests = ++sweeps % sweepsPerTest == 0;
    this->delassus.sweep(team, p.colors, p.percussion, p.stepSizes, [&](int k, Vec3<Real> change) {
      if (tests) p.work.change[k] = change;
    });
    if (tests) restartWhereAstray(team);
    if (sweeps == sweepsPerTest && p.movesBodies && p.limits.reserveIterations > 0)
      dropStaleImpacts(team);
  }

 private:
  static constexpr int sweepsPerTest = 4;

  // In the step after an impact, the warm start still holds the impact's impulse, and sweeps would
  // be as slow to remove it from a stack as they were to build it up. So after the first few
  // sweeps, each island's P is scaled by 1 − Σ P_N ξ_N / Pᵀ G P, to where the normal impulses do
  // about no work. This is done only with reserve iterations: an under-converged stack also moves
  // apart, and must then keep its warm start.
  template <class Team>
  LOCKSTEP_TASK void dropStaleImpacts(Team& team) const {
    const Problem<Real>& p = this->problem;
    const Islands& islands = p.work.islands;
    islands.sum(
        team, p.count(), [&](int k) { return double{p.percussion[k].x} * this->slip(k).x; },
        [](Island& island, double work) { island.surplus = work; });
    islands.sum(
        team, p.count(),
        [&](int k) {
          return double{dot(p.percussion[k], this->slip(k) - this->delassus.constant(k))};
        },
        [&](Island& island, double energy) {
          island.surplus = energy > 0 && island.surplus > energy / 4
                               ? std::fmin(island.surplus / energy, 1.0)
                               : 0;
          if (island.surplus > 0) island.lastRestart = sweeps;
        });
    const auto scale = [&](int k) {
      const double surplus = islands.of(k).surplus;
      if (surplus > 0) p.percussion[k] = static_cast<Real>(1 - surplus) * p.percussion[k];
      return surplus;
    };
    if (team.reduce(p.count(), scale, Larger{}) > 0) this->follow(team);
  }

  template <class Team>
  LOCKSTEP_TASK void restartWhereAstray(Team& team) const {
    const Problem<Real>& p = this->problem;
    // The inner product is weighted by R⁻¹, which makes it an energy, so that light and heavy
    // bodies count fairly.
    const auto changeTimes = [&](int k, Vec3<Real> other) {
      const Vec3d terms =
          componentProduct(p.work.change[k].template as<double>(), other.template as<double>());
      return terms.x / p.stepSizes[k].normal + (terms.y + terms.z) / p.stepSizes[k].tangent;
    };
    p.work.islands.sum(
        team, p.count(), [&](int k) { return changeTimes(k, p.percussion[k] - p.work.before[k]); },
        [&](Island& island, double along) {
          if (along < 0) island.lastRestart = sweeps;
        });
    p.work.islands.sum(
        team, p.count(), [&](int k) { return changeTimes(k, p.work.change[k]); },
        [&](Island& island, double size) {
          if (size > 2 * island.lastSize) island.lastRestart = sweeps;
          island.lastSize = size;
          // Friction can make momentum unstable. So its cap is lowered when the changes grow, and
          // raised when they reach a new minimum.
          if (size < island.leastSize) {
            island.leastSize = size;
            island.mostMomentum += 0.1F * (1 - island.mostMomentum);
          } else if (size > 100 * island.leastSize) {
            island.leastSize *= 2;
            island.mostMomentum *= 0.7F;
          }
        });
  }
};

template <template <class, class> class Method, class Real, class Executor>
void solveMatrixFree(Executor& executor, const Problem<Real>& problem,
                     const DelassusOperator<Real>& delassus) {
  std::visit(
      [&]<class Operator>(const Operator& couples) {
        using Chosen = Method<Real, Operator>;
        executor.runAsTeam(Chosen::teamWidth(problem.capacity),
                           Solve<Chosen>{{{problem, couples}}});
      },
      delassus);
}

}  // namespace lockstep
