// `jor-sparse` on the GPU is the CPU's code, run by a team of device threads.
#include "gpu/contact/solver_table.hpp"
#include "gpu/runtime/device_executor.cuh"
#include "sim/contact/sparse_jacobi.hpp"

namespace lockstep::gpu {

template <class Real>
void runJorSparse(DeviceExecutor& executor, const ContactSystem<Real>& system) {
  solveBySparseJacobi(executor, system);
}

template void runJorSparse(DeviceExecutor&, const ContactSystem<float>&);
template void runJorSparse(DeviceExecutor&, const ContactSystem<double>&);

}  // namespace lockstep::gpu
