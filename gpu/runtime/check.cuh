#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace lockstep::gpu {

// The default arguments name the caller.
inline void check(cudaError_t result, const char* function = __builtin_FUNCTION(),
                  int line = __builtin_LINE()) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // or a later launch would be blamed for it
  throw std::runtime_error(std::string("CUDA failed in ") + function + ", line " +
                           std::to_string(line) + ": " + cudaGetErrorString(result));
}

}  // namespace lockstep::gpu
