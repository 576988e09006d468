#include "gpu/backend/cuda_backend.cuh"

namespace lockstep::gpu {

template std::unique_ptr<Backend> makeCudaBackend<double>(const Device&, const World&,
                                                          const Settings&);

}  // namespace lockstep::gpu
