#include <string>

#include "gpu/runtime/check.cuh"
#include "gpu/runtime/device.hpp"
#include "sim/core/memory.hpp"

namespace lockstep::gpu {
namespace {

// Never launched. Querying its attributes tells whether this build holds code for the device.
__global__ void probeKernel() {}

std::string versionText(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int attribute(cudaDeviceAttr which, int index) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, index));
  return value;
}

std::string describe(Device& device) {
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  if (driver == 0) return "no NVIDIA driver was found; with an NVIDIA GPU, install its driver";

  // Any driver of the toolkit's major version will do.
  constexpr int toolkit = CUDART_VERSION / 1000;
  int count = 0;
  const cudaError_t counted = cudaGetDeviceCount(&count);
  if (counted == cudaErrorInsufficientDriver) {
    return "the NVIDIA driver supports CUDA " + versionText(driver) + " and this build needs " +
           versionText(1000 * toolkit) + "; update the driver";
  }
  if (counted == cudaErrorNoDevice)
    return "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
  check(counted);
  if (device.index >= count) {
    return "there is no GPU " + std::to_string(device.index) + "; --device goes up to " +
           std::to_string(count - 1) + " here";
  }

  check(cudaSetDevice(device.index));
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device.index));
  const std::string name = properties.name;
  device.architecture = 10 * properties.major + properties.minor;
  cudaFuncAttributes unused{};
  if (cudaFuncGetAttributes(&unused, probeKernel) != cudaSuccess) {
    cudaGetLastError();
    return "this build holds no code that the " + name + " can run; " +
           adviceOnMissingCode(device.architecture, toolkit);
  }
  if (properties.cooperativeLaunch == 0)
    return "the " + name + " cannot launch cooperative kernels";

  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  device.freeBytes = static_cast<double>(free);
  device.multiprocessors = properties.multiProcessorCount;
  device.singleToDoubleRate = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, device.index);
  device.hasWatchdog = attribute(cudaDevAttrKernelExecTimeout, device.index) != 0;
  device.description = name + ", sm_" + std::to_string(device.architecture) + ", " +
                       std::to_string(device.multiprocessors) + " SMs, " +
                       formatBytes(static_cast<double>(total)) + ", driver for CUDA " +
                       versionText(driver);
  return {};
}

}  // namespace

Device probeDevice(int index) {
  Device device;
  device.index = index;
  try {
    device.unavailableReason = describe(device);
  } catch (const std::runtime_error& error) {
    device.unavailableReason = error.what();
  }
  return device;
}

double usedDeviceMemory(const Device& device) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaSetDevice(device.index));
  check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(total - free);
}

}  // namespace lockstep::gpu
