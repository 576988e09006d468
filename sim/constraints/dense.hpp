// What the dense solvers share: the matrix G, and Jacobi iteration over a matrix-vector product.
#pragma once

#include "sim/constraints/iteration.hpp"
#include "sim/core/dense_matrix.hpp"

namespace lockstep {

// ξ = G P + c, the contacts' relative velocities, which the code calls slips.
template <class Real>
LOCKSTEP_HD AffineMap<Real> slipMap(const Problem<Real>& problem) {
  const Workspace<Real>& work = problem.work;
  return {{work.matrix, problem.count()}, problem.percussion, work.constant, work.slip};
}

// How a dense solver updates P. Under Jacobi's rule, groups of `together` contacts are updated from
// the same ξ, and 0 means all of them.
struct DenseUpdate {
  StepRule rule;
  int together = 0;
};

// Writes out G, c, μ and the step sizes, after which a solver no longer needs the operator.
template <class Real, class Operator>
struct Assemble {
  Problem<Real> problem;
  Operator delassus;
  DenseUpdate update;

  template <class Team>
  LOCKSTEP_TASK void operator()(Team& team) const {
    const DenseMatrix<Real> matrix = slipMap(problem).matrix;
    team.forEach(std::int64_t{3} * matrix.triples * matrix.stride,
                 [&](std::int64_t entry) { matrix.entries[entry] = 0; });
    team.forEach(matrix.triples, [&](int k) {
      const auto row = [&](int axis) {
        return reinterpret_cast<Vec3<Real>*>(matrix.row(3 * k + axis));
      };
      delassus.forEachBlock(k, [&](int column, const Mat3<Real>& block) {
        row(0)[column] += block.x;
        row(1)[column] += block.y;
        row(2)[column] += block.z;
      });
      problem.work.constant[k] = delassus.constant(k);
      problem.work.friction[k] = delassus.friction(k);
      if constexpr (Operator::hasBounds) problem.work.bounds[k] = delassus.bounds(k);
      problem.stepSizes[k] =
          stepSizesFor(stiffnessOf(k, matrix), update.rule, problem.limits.relaxation);
    });
  }

  // Within a group the update is Jacobi's, so its bound is over the group's own columns.
  [[nodiscard]] LOCKSTEP_TASK DelassusDiagonal<Real> stiffnessOf(
      int k, const DenseMatrix<Real>& matrix) const {
    DelassusDiagonal<Real> stiffness = delassus.stiffness(k, update.rule);
    const int together = update.together;
    if (together == 0) return stiffness;
    stiffness.bound = {};
    const int first = k - k % together;
    for (int column = 3 * first; column < 3 * (first + together) && column < 3 * matrix.triples;
         ++column) {
      const Vec3<Real> entries = matrix.at(k, column);
      stiffness.bound += {std::abs(entries.x), std::abs(entries.y), std::abs(entries.z)};
    }
    return stiffness;
  }
};

template <class Real, class Executor>
void assembleMatrix(Executor& executor, const Problem<Real>& problem,
                    const DelassusOperator<Real>& delassus, DenseUpdate update) {
  std::visit(
      [&]<class Operator>(const Operator& couples) {
        executor.runAsTeam(std::int64_t{32} * problem.capacity,
                           Assemble<Real, Operator>{problem, couples, update});
      },
      delassus);
}

// Product::apply(team, map) is the back end's matrix-vector product, which fills an AffineMap's y.
template <class Real, class Product, bool bounded>
struct DenseMethod {
  static constexpr bool hasBounds = bounded;
  static constexpr int blocksPerMultiprocessor = 2;

  Problem<Real> problem;

  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> setUp(int k) const { return problem.work.constant[k]; }
  [[nodiscard]] LOCKSTEP_TASK Vec3<Real> slip(int k) const { return problem.work.slip[k]; }
  [[nodiscard]] LOCKSTEP_TASK Real friction(int k) const { return problem.work.friction[k]; }
  [[nodiscard]] LOCKSTEP_TASK Bounds<Real> bounds(int k) const { return problem.work.bounds[k]; }
  [[nodiscard]] LOCKSTEP_TASK bool hasBearers() const { return true; }

  template <class Team>
  LOCKSTEP_TASK void refresh(Team& team, int /*iterations*/) const {
    Product::apply(team, slipMap(problem));
  }
};

// `jor`: P′ = prox(P − R (G P + c)) for all contacts at once.
template <class Real, class Product, bool bounded>
struct DenseJacobi : DenseMethod<Real, Product, bounded> {
  // A sweep ends by updating ξ, so only the first iteration needs a product here.
  template <class Team>
  LOCKSTEP_TASK void refresh(Team& team, int iterations) const {
    if (iterations == 0) Product::apply(team, slipMap(this->problem));
  }

  template <class Team>
  LOCKSTEP_TASK void sweep(Team& team) const {
    updateAllAtOnce(team, *this);
    Product::apply(team, slipMap(this->problem));
  }
};

}  // namespace lockstep
