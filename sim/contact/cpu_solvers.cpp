#include "sim/contact/cpu_solvers.hpp"

#include <array>

#include "sim/contact/dense.hpp"
#include "sim/contact/sparse_jacobi.hpp"

namespace lockstep {
namespace {

struct RowProduct {
  template <class Real>
  static void apply(HostExecutor& team, const AffineMap<Real>& map) {
    team.forEach(map.matrix.triples, [&](int k) { map.y[k] = map.evaluate(k); });
  }
};

// `sor`: contact by contact, each seeing the new percussions of those before it.
template <class Real>
struct SerialGaussSeidel : DenseMethod<Real, RowProduct, StepRule::gaussSeidel> {
  void refresh(HostExecutor& team) const { RowProduct::apply(team, slipMap(this->system)); }

  void sweep(HostExecutor& /*team*/) const {
    const ContactSystem<Real>& s = this->system;
    const AffineMap<Real> map = slipMap(s);
    for (int k = 0; k < s.count(); ++k) {
      s.percussion[k] = gaussSeidelUpdate(s.percussion[k], map.evaluate(k), map.matrix.at(k, 3 * k),
                                          s.stepSizes[k], s.friction);
    }
  }
};

template <class Real>
void solveByJacobi(HostExecutor& executor, const ContactSystem<Real>& system) {
  executor.runAsTeam(system.capacity, Solve<DenseJacobi<Real, RowProduct>>{{{system}}});
}

template <class Real>
void solveByGaussSeidel(HostExecutor& executor, const ContactSystem<Real>& system) {
  executor.runAsTeam(system.capacity, Solve<SerialGaussSeidel<Real>>{{{system}}});
}

constexpr std::array<CpuSolverRow, 3> table{{
    {{"jor", "Projected Jacobi on the dense matrix: all contacts at once, from the last iterate."},
     true,
     {solveByJacobi, solveByJacobi}},
    {{"sor", "Projected Gauss-Seidel on the dense matrix: one contact after another, on one core."},
     true,
     {solveByGaussSeidel, solveByGaussSeidel}},
    {{"jor-sparse", "The iterates of jor from body velocities, in time linear in the contacts."},
     false,
     {solveBySparseJacobi, solveBySparseJacobi}},
}};

}  // namespace

std::span<const CpuSolverRow> cpuSolvers() { return table; }

}  // namespace lockstep
