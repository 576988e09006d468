// lockstep._core.DeviceArray: a copy in a GPU's memory, which its users keep alive.
#include "lockstep_config.h"
#include "python/bindings/arrays.hpp"
#include "python/bindings/bindings.hpp"

#if LOCKSTEP_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

namespace lockstep::python {
namespace {

nb::ndarray<nb::array_api, double> exportArray(const DeviceArray& array) {
  return {array.data.get(),
          {array.bodies, 3},
          capsuleOf(std::make_unique<DeviceArray>(array)),
          {},
          nb::dtype<double>(),
          nb::device::cuda::value,
          array.device};
}

// Only a build with CUDA makes such an array.
auto downloadArray(const DeviceArray& array) {
  std::vector<Vector3> rows(array.bodies);
#if LOCKSTEP_WITH_CUDA
  const cudaError_t status =
      cudaMemcpy(rows.data(), array.data.get(), rows.size() * sizeof(Vector3), cudaMemcpyDefault);
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
#endif
  return toNumpy(std::move(rows));
}

}  // namespace

void bindDeviceArray(nb::module_& module) {
  nb::class_<DeviceArray>(module, "DeviceArray")
      .def_ro("bodies", &DeviceArray::bodies)
      .def("export", exportArray)
      .def("download", downloadArray);
}

}  // namespace lockstep::python
