// The dense solvers on the GPU. `jor` is the shared Jacobi iteration over the product in
// linalg/symmetric_product.cuh, or in warp_product.cuh for a G from a file, which may be
// unsymmetric. `sor` and `sor-relaxed` are the sweep of linalg/tiled_sweep.cuh, with
// Coulomb's projection as its rule.
#include "gpu/contact/solver_table.hpp"
#include "gpu/linalg/symmetric_product.cuh"
#include "gpu/linalg/tiled_sweep.cuh"
#include "sim/constraints/dense.hpp"

namespace lockstep::gpu {
namespace {

// The inherited refresh recomputes ξ, which also clears the rounding error that the incremental
// updates have accumulated.
template <class Real, bool bounded>
struct TiledGaussSeidel : DenseMethod<Real, WarpProduct, bounded> {
  bool relaxed;

  __device__ auto lawAtStart(int k) const {
    if constexpr (bounded) {
      return this->problem.work.laws[k];
    } else {
      return this->friction(k);
    }
  }

  __device__ void sweep(Team& team) const {
    const Problem<Real>& p = this->problem;
    // A rule is made before its band's turn, when its bearer may or may not have had its own. So a
    // couple keeps the bounds from the start of the sweep.
    if constexpr (bounded)
      team.forEach(p.count(), [&](int k) { p.work.laws[k] = lawOf(*this, k, p.percussion); });
    // With a zero column, the update is Jacobi's.
    const auto ruleFor = [&](int contact, const DiagonalBlock<Real>& block) {
      return [normalColumn = relaxed ? Vec3<Real>{} : block.columns[0],
              stepSizes = p.stepSizes[contact],
              law = lawAtStart(contact)](Vec3<Real> percussion, Vec3<Real> slip) {
        return gaussSeidelUpdate(percussion, slip, normalColumn, stepSizes, law);
      };
    };
    TiledSweep<Real, decltype(ruleFor)>{slipMap(p), reinterpret_cast<std::byte*>(p.work.scratch),
                                        ruleFor, relaxed ? p.limits.groupSize : 1}(team);
  }
};

template <class Real>
void sweepInTiles(DeviceExecutor& executor, const Problem<Real>& problem,
                  const DelassusOperator<Real>& delassus, bool relaxed) {
  if (hasBounds(delassus)) {
    runSweepingTeam<Real>(executor, problem.capacity,
                          Solve<TiledGaussSeidel<Real, true>>{{{problem}, relaxed}});
  } else {
    runSweepingTeam<Real>(executor, problem.capacity,
                          Solve<TiledGaussSeidel<Real, false>>{{{problem}, relaxed}});
  }
}

}  // namespace

template <class Real>
void runJor(DeviceExecutor& executor, const Problem<Real>& problem,
            const DelassusOperator<Real>& delassus) {
  assembleMatrix(executor, problem, delassus, {StepRule::jacobi});
  const std::int64_t width = warpPerTriple(problem.capacity);
  if (hasBounds(delassus)) {
    executor.runAsTeam(width, Solve<DenseJacobi<Real, WarpProduct, true>>{{{problem}}});
  } else if (std::holds_alternative<MatrixFreeDelassus<Real>>(delassus) &&
             problem.capacity >= SymmetricProduct::fewestTriples) {
    executor.runAsTeam(width, Solve<DenseJacobi<Real, SymmetricProduct, false>>{{{problem}}});
  } else {
    executor.runAsTeam(width, Solve<DenseJacobi<Real, WarpProduct, false>>{{{problem}}});
  }
}

template <class Real>
void runSor(DeviceExecutor& executor, const Problem<Real>& problem,
            const DelassusOperator<Real>& delassus) {
  assembleMatrix(executor, problem, delassus, {StepRule::gaussSeidel});
  sweepInTiles(executor, problem, delassus, false);
}

template <class Real>
void runSorRelaxed(DeviceExecutor& executor, const Problem<Real>& problem,
                   const DelassusOperator<Real>& delassus) {
  assembleMatrix(executor, problem, delassus, {StepRule::jacobi, problem.limits.groupSize});
  sweepInTiles(executor, problem, delassus, true);
}

LOCKSTEP_INSTANTIATE_SOLVER(runJor);
LOCKSTEP_INSTANTIATE_SOLVER(runSor);
LOCKSTEP_INSTANTIATE_SOLVER(runSorRelaxed);

}  // namespace lockstep::gpu
