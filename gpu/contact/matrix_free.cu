// On the GPU the matrix-free solvers are the CPU's code, run by a team of device threads.
#include "gpu/contact/solver_table.hpp"
#include "gpu/runtime/device_executor.cuh"
#include "sim/constraints/apgd.hpp"
#include "sim/constraints/nesterov_sweeps.hpp"

namespace lockstep::gpu {

template <class Real>
void runJorSparse(DeviceExecutor& executor, const Problem<Real>& problem,
                  const DelassusOperator<Real>& delassus) {
  solveMatrixFree<SparseJacobi>(executor, problem, delassus);
}

template <class Real>
void runSorColored(DeviceExecutor& executor, const Problem<Real>& problem,
                   const DelassusOperator<Real>& delassus) {
  solveMatrixFree<ColoredGaussSeidel>(executor, problem, delassus);
}

template <class Real>
void runAccelerated(DeviceExecutor& executor, const Problem<Real>& problem,
                    const DelassusOperator<Real>& delassus) {
  solveMatrixFree<NesterovSweeps>(executor, problem, delassus);
}

template <class Real>
void runApgd(DeviceExecutor& executor, const Problem<Real>& problem,
             const DelassusOperator<Real>& delassus) {
  solveMatrixFree<Apgd>(executor, problem, delassus);
}

LOCKSTEP_INSTANTIATE_SOLVER(runJorSparse);
LOCKSTEP_INSTANTIATE_SOLVER(runSorColored);
LOCKSTEP_INSTANTIATE_SOLVER(runAccelerated);
LOCKSTEP_INSTANTIATE_SOLVER(runApgd);

}  // namespace lockstep::gpu
