// `jor` on the GPU: the shared Jacobi iteration, over the product in warp_product.cuh.
#include "gpu/contact/solver_table.hpp"
#include "gpu/contact/warp_product.cuh"

namespace lockstep::gpu {

template <class Real>
void runJor(DeviceExecutor& executor, const ContactSystem<Real>& system) {
  executor.runAsTeam(warpPerContact(system), Solve<DenseJacobi<Real, WarpProduct>>{{{system}}});
}

template void runJor(DeviceExecutor&, const ContactSystem<float>&);
template void runJor(DeviceExecutor&, const ContactSystem<double>&);

}  // namespace lockstep::gpu
