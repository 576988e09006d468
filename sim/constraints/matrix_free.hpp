// The solvers that never form a dense G, and so take time and memory linear in the contacts. The
// same code runs on a team of OpenMP threads or of GPU threads.
#pragma once

#include <algorithm>

#include "sim/constraints/iteration.hpp"

namespace lockstep {

template <class Real, class Operator, StepRule rule, bool byColor = false>
struct MatrixFree {
  // These solvers are bound by memory latency, which higher occupancy hides. But a coloured sweep
  // must not spill registers: a grid barrier invalidates the L1 cache, so each spill is reloaded
  // from L2.
  static constexpr int blocksPerMultiprocessor = byColor && Operator::holdsTensors
                                                     ? (sizeof(Real) == 8 ? 1 : 2)
                                                 : sizeof(Real) == 8 ? 2
                                                 : byColor ? std::min(mostResidentTiles, 3)
                                                           : 4;

  static constexpr bool hasBounds = Operator::hasBounds;

  Problem<Real> problem;
  Operator delassus;

  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> setUp(int k) const {
    problem.stepSizes[k] = stepSizesFor(delassus.stiffness(k, rule, problem.work.crowding), rule,
                                        problem.limits.relaxation);
    return delassus.constant(k);
  }

  template <class Team>
  LOCKSTEP_TASK void follow(Team& team) const {
    if constexpr (byColor) {
      delassus.followByColor(team, problem.colors, problem.percussion);
    } else {
      delassus.follow(team, problem.count(), problem.percussion);
    }
  }

  template <class Team>
  LOCKSTEP_TASK void refresh(Team& team, int iterations) const {
    if (iterations == 0 || (rule != StepRule::jacobi && !Operator::relaxingKeepsSlips))
      follow(team);
  }

  [[nodiscard]] LOCKSTEP_TASK int nodes() const { return delassus.nodes(problem.count()); }
  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> slip(int k) const { return delassus.slip(k); }
  [[nodiscard]] LOCKSTEP_TASK Real friction(int k) const { return delassus.friction(k); }
  [[nodiscard]] LOCKSTEP_TASK Bounds<Real> bounds(int k) const { return delassus.bounds(k); }
  [[nodiscard]] LOCKSTEP_TASK bool hasBearers() const { return delassus.hasBearers(); }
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
struct ColoredGaussSeidel : MatrixFree<Real, Operator, StepRule::overRelaxed, true> {
  static std::int64_t teamWidth(int contacts) { return Colors::teamWidth(contacts); }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) const {
    const Problem<Real>& p = this->problem;
    this->delassus.sweep(team, p.colors, p.percussion, p.stepSizes);
  }
};

template <template <class, class> class Method, class Real, class Executor>
void solveMatrixFree(Executor& executor, const Problem<Real>& problem,
                     const DelassusOperator<Real>& delassus) {
  const auto solve = [&]<class Operator>(const Operator& couples) {
    using Chosen = Method<Real, Operator>;
    executor.runAsTeam(Chosen::teamWidth(problem.capacity), Solve<Chosen>{{{problem, couples}}});
  };
  std::visit([&](const auto& couples) { couples.specialized(solve); }, delassus);
}

}  // namespace lockstep
