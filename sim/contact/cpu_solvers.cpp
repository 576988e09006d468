#include "sim/contact/cpu_solvers.hpp"

#include <array>

#include "sim/contact/dense.hpp"
#include "sim/contact/sparse_jacobi.hpp"

namespace lockstep {
namespace {

// One contact's rows of G P + c.
template <class Real>
Vec3<Real> slipFromRows(const ContactSystem<Real>& system, int contact) {
  const DenseMatrix<Real> matrix(system);
  const Real* normalRow = matrix.row(3 * contact);
  const Real* tangentRow = matrix.row(3 * contact + 1);
  const Real* bitangentRow = matrix.row(3 * contact + 2);
  const auto* percussions = reinterpret_cast<const Real*>(system.percussion);
  const int columns = 3 * system.count();
  Real normal = 0;
  Real tangent = 0;
  Real bitangent = 0;
#pragma omp simd reduction(+ : normal, tangent, bitangent)
  for (int column = 0; column < columns; ++column) {
    normal += normalRow[column] * percussions[column];
    tangent += tangentRow[column] * percussions[column];
    bitangent += bitangentRow[column] * percussions[column];
  }
  return system.constant[contact] + Vec3<Real>{normal, tangent, bitangent};
}

struct RowProduct {
  template <class Real>
  static void updateSlips(HostExecutor& team, const ContactSystem<Real>& system) {
    team.forEach(system.count(), [&](int k) { system.slip[k] = slipFromRows(system, k); });
  }
};

// `sor`: contact by contact, each seeing the new percussions of those before it.
template <class Real>
struct SerialGaussSeidel : DenseMethod<Real, RowProduct, StepRule::gaussSeidel> {
  void refresh(HostExecutor& team) const { RowProduct::updateSlips(team, this->system); }

  void sweep(HostExecutor& /*team*/) const {
    const ContactSystem<Real>& s = this->system;
    const DenseMatrix<Real> matrix(s);
    for (int k = 0; k < s.count(); ++k) {
      s.percussion[k] = gaussSeidelUpdate(s.percussion[k], slipFromRows(s, k), matrix.at(k, 3 * k),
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
