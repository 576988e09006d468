#include "gpu/contact/solver_table.hpp"
#include "gpu/runtime/device_executor.cuh"
#include "sim/constraints/solver_trial.hpp"

namespace lockstep::gpu {

SolverTrial prepareSolveOnDevice(const Device& device, const ContactProblem& problem,
                                 const Settings& resolved) {
  return solverTrialOn(DeviceExecutor(device), problem, rowNamed(cudaSolvers(), resolved.solver),
                       resolved.precision);
}

}  // namespace lockstep::gpu
