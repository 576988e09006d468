#include "gpu/contact/solver_table.hpp"
#include "gpu/lab/trials.hpp"
#include "gpu/runtime/device_executor.cuh"

namespace lockstep::gpu {

SolverTrial solverTrial(const Device& device, std::string_view solver, Precision precision,
                        const ContactProblem& problem) {
  const SolverRow& row = rowNamed(cudaSolvers(), solver);
  return precision == Precision::float32
             ? solverTrialOn<float>(DeviceExecutor(device), problem, row)
             : solverTrialOn<double>(DeviceExecutor(device), problem, row);
}

}  // namespace lockstep::gpu
