#include "sim/constraints/cpu_solvers.hpp"

#include <array>

#include "sim/constraints/apgd.hpp"
#include "sim/constraints/dense.hpp"
#include "sim/constraints/nesterov_sweeps.hpp"
#include "sim/constraints/newton/newton_step.hpp"

namespace lockstep {
namespace {

struct RowProduct {
  template <class Real>
  static void apply(HostExecutor& team, const AffineMap<Real>& map) {
    team.forEach(map.matrix.triples, [&](int k) { map.y[k] = map.evaluate(k); });
  }
};

// `sor`: contact by contact, each seeing the new percussions of those before it.
template <class Real, bool bounded>
struct SerialGaussSeidel : DenseMethod<Real, RowProduct, bounded> {
  void sweep(HostExecutor& /*team*/) const {
    const Problem<Real>& p = this->problem;
    const AffineMap<Real> map = slipMap(p);
    for (int k = 0; k < p.count(); ++k) {
      p.percussion[k] = gaussSeidelUpdate(p.percussion[k], map.evaluate(k), map.matrix.at(k, 3 * k),
                                          p.stepSizes[k], lawOf(*this, k, p.percussion));
    }
  }
};

// `sor-relaxed`: group by group, and within a group all from the same percussions.
template <class Real, bool bounded>
struct SerialGroups : DenseMethod<Real, RowProduct, bounded> {
  void sweep(HostExecutor& /*team*/) const {
    const Problem<Real>& p = this->problem;
    const AffineMap<Real> map = slipMap(p);
    for (int first = 0; first < p.count(); first += p.limits.groupSize) {
      const int end = std::min(first + p.limits.groupSize, p.count());
      for (int k = first; k < end; ++k) map.y[k] = map.evaluate(k);
      for (int k = first; k < end; ++k)
        p.percussion[k] =
            jacobiUpdate(p.percussion[k], map.y[k], p.stepSizes[k], lawOf(*this, k, p.percussion));
    }
  }
};

template <class Real, bool bounded>
using SerialJacobi = DenseJacobi<Real, RowProduct, bounded>;

template <template <class, bool> class Method, class Real>
void solveDense(HostExecutor& executor, const Problem<Real>& problem,
                const DelassusOperator<Real>& delassus, DenseUpdate update) {
  assembleMatrix(executor, problem, delassus, update);
  if (hasBounds(delassus)) {
    executor.runAsTeam(problem.capacity, Solve<Method<Real, true>>{{{problem}}});
  } else {
    executor.runAsTeam(problem.capacity, Solve<Method<Real, false>>{{{problem}}});
  }
}

template <class Real>
void solveByJacobi(HostExecutor& executor, const Problem<Real>& problem,
                   const DelassusOperator<Real>& delassus) {
  solveDense<SerialJacobi>(executor, problem, delassus, {StepRule::jacobi});
}

template <class Real>
void solveByGaussSeidel(HostExecutor& executor, const Problem<Real>& problem,
                        const DelassusOperator<Real>& delassus) {
  solveDense<SerialGaussSeidel>(executor, problem, delassus, {StepRule::gaussSeidel});
}

template <class Real>
void solveByGroups(HostExecutor& executor, const Problem<Real>& problem,
                   const DelassusOperator<Real>& delassus) {
  solveDense<SerialGroups>(executor, problem, delassus,
                           {StepRule::jacobi, problem.limits.groupSize});
}

template <template <class, class> class Method>
constexpr PerPrecision<CpuSolver> matrixFree{solveMatrixFree<Method, float, HostExecutor>,
                                             solveMatrixFree<Method, double, HostExecutor>};

constexpr std::array<CpuSolverRow, 8> table{{
    {{"jor", "Projected Jacobi on the dense matrix: all contacts at once, from the last iterate."},
     {.matrix = true},
     {solveByJacobi, solveByJacobi}},
    {{"sor", "Projected Gauss-Seidel on the dense matrix: one contact after another, on one core."},
     {.matrix = true},
     {solveByGaussSeidel, solveByGaussSeidel}},
    {{"sor-relaxed", "On the dense matrix: Jacobi within a group, Gauss-Seidel between groups."},
     {.matrix = true},
     {solveByGroups, solveByGroups}},
    {{"jor-sparse", "The iterates of jor from body velocities, in time linear in the contacts."},
     {},
     matrixFree<SparseJacobi>},
    {{"sor-colored", "Gauss-Seidel with no matrix: pairs that share no body go at once."},
     {.colorOrder = true},
     matrixFree<ColoredGaussSeidel>},
    {{"accelerated", "Nesterov's momentum between coloured sweeps."},
     {.colorOrder = true, .momentum = Momentum::betweenSweeps},
     matrixFree<NesterovSweeps>},
    {{"apgd",
      "Jacobi with momentum, made safe for friction: for small residuals on large problems."},
     {.momentum = Momentum::apgd},
     matrixFree<Apgd>},
    {{newtonSolver,
      "Sweeps, and Newton's method where they stall: for small problems, on one core."},
     {},
     {runNewton<float>, runNewton<double>}},
}};

}  // namespace

std::span<const CpuSolverRow> cpuSolvers() { return table; }

}  // namespace lockstep
