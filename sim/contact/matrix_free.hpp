// The solvers that never form a dense G, and so take time and memory linear in the contacts. The
// same code runs on a team of OpenMP threads or of GPU threads.
#pragma once

#include "sim/contact/iteration.hpp"

namespace lockstep {

template <class Real, class Couples, StepRule rule>
struct MatrixFree {
  // They wait for memory, which more threads hide. But a sweep by colours needs its registers: a
  // grid's barrier empties the L1 cache, so each spilled one is then a trip to L2.
  static constexpr int blocksPerMultiprocessor = sizeof(Real) == 8          ? 2
                                                 : rule == StepRule::jacobi ? 4
                                                 : mostResidentTiles < 3    ? 2
                                                                            : 3;

  Problem<Real> problem;
  Couples coupling;

  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> setUp(int k) const {
    problem.stepSizes[k] = stepSizesFor(coupling.stiffness(k), rule, problem.limits.relaxation);
    return coupling.constant(k);
  }

  template <class Team>
  LOCKSTEP_TASK void follow(Team& team) const {
    coupling.follow(team, problem.count(), problem.percussion);
  }

  template <class Team>
  LOCKSTEP_TASK void refresh(Team& team, int iterations) const {
    if (iterations == 0 || (rule != StepRule::jacobi && !Couples::relaxingKeepsSlips)) follow(team);
  }

  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> slip(int k) const { return coupling.slip(k); }
  [[nodiscard]] LOCKSTEP_TASK Real friction(int k) const { return coupling.friction(k); }
};

// `jor-sparse`: the iterates of `jor`. A pass over the contacts and one over the bodies replace a
// product that grows with the square of the contacts.
template <class Real, class Couples>
struct SparseJacobi : MatrixFree<Real, Couples, StepRule::jacobi> {
  static std::int64_t teamWidth(int contacts) { return contacts; }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) const {
    updateAllAtOnce(team, *this);
    this->follow(team);
  }
};

// `sor-colored`: Gauss-Seidel, a colour at a time. Each contact sees the newest percussions and can
// take a full step, so it needs several times fewer iterations than Jacobi, at a barrier a colour.
template <class Real, class Couples>
struct ColoredGaussSeidel : MatrixFree<Real, Couples, StepRule::overRelaxed> {
  static std::int64_t teamWidth(int contacts) { return Colors::teamWidth(contacts); }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) const {
    const Problem<Real>& p = this->problem;
    this->coupling.sweep(team, p.colors, p.percussion, p.stepSizes, [](int, Vec3<Real>) {});
  }
};

// `accelerated`: Nesterov's momentum between coloured sweeps, so that n of them do about what n²
// would. With x the result of a sweep and n the sweeps since the momentum last started,
//
//   y = x + n / (n + 3) (x − x_before)        x′ = sweep(y)
//
// It starts anew when a sweep pulls against the momentum, or changes much more than the last one
// did. Each island decides that for itself. The last move is always a sweep, so the result lies in
// the friction cones.
template <class Real, class Couples>
struct NesterovSweeps : MatrixFree<Real, Couples, StepRule::gaussSeidel> {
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
    if (sweeps >= 2 && Couples::relaxingKeepsSlips) this->follow(team);

    const bool tests = ++sweeps % sweepsPerTest == 0;
    this->coupling.sweep(team, p.colors, p.percussion, p.stepSizes, [&](int k, Vec3<Real> change) {
      if (tests) p.work.change[k] = change;
    });
    if (tests) restartWhereAstray(team);
    if (sweeps == sweepsPerTest && p.movesBodies && p.limits.reserveIterations > 0)
      dropStaleImpacts(team);
  }

 private:
  static constexpr int sweepsPerTest = 4;

  // After an impact the warm start holds the whole blow again, and sweeps would be as slow to take
  // it out of a stack as they were to put it in. So once they have evened it out, it is scaled down
  // to where the normals do no work: by Σ P_N ξ_N / Pᵀ G P. That takes a reserve of iterations,
  // since a stack that is short of them rises too, and must then keep its forces.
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
          return double{dot(p.percussion[k], this->slip(k) - this->coupling.constant(k))};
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
    // Over the step sizes it is an energy, in which light and heavy bodies count fairly.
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
          // Friction can make momentum unstable. Losing ground lowers its cap, and gaining raises
          // it.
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
                     const Coupling<Real>& coupling) {
  std::visit(
      [&]<class Couples>(const Couples& couples) {
        using Chosen = Method<Real, Couples>;
        executor.runAsTeam(Chosen::teamWidth(problem.capacity),
                           Solve<Chosen>{{{problem, couples}}});
      },
      coupling);
}

}  // namespace lockstep
