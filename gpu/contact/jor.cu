// `jor` on the GPU: the shared Jacobi iteration, over the product in linalg/warp_product.cuh.
#include "gpu/contact/solver_table.hpp"
#include "gpu/linalg/warp_product.cuh"
#include "sim/contact/dense.hpp"

namespace lockstep::gpu {

template <class Real>
void runJor(DeviceExecutor& executor, const ContactSystem<Real>& system) {
  executor.runAsTeam(warpPerTriple(system.capacity),
                     Solve<DenseJacobi<Real, WarpProduct>>{{{system}}});
}

template void runJor(DeviceExecutor&, const ContactSystem<float>&);
template void runJor(DeviceExecutor&, const ContactSystem<double>&);

}  // namespace lockstep::gpu
