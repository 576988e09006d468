#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace lockstep::gpu {

// Throws if a CUDA call failed. The default arguments give the caller's function and line.
inline void check(cudaError_t result, const char* function = __builtin_FUNCTION(),
                  int line = __builtin_LINE()) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // clears the error, or a later launch would report it
  throw std::runtime_error(std::string("CUDA failed in ") + function + ", line " +
                           std::to_string(line) + ": " + cudaGetErrorString(result));
}

}  // namespace lockstep::gpu
