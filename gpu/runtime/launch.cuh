// A kernel with its launch configuration.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <type_traits>

#include "gpu/runtime/check.cuh"
#include "gpu/runtime/warp.cuh"
#include "sim/core/reports.hpp"

namespace lockstep::gpu {

// The kernel's dynamic shared memory.
template <class T>
__device__ T* sharedArray() {
  extern __shared__ __align__(16) std::byte launchShared[];
  return reinterpret_cast<T*>(launchShared);
}

inline int threadsPerMultiprocessor() {
  int device = 0;
  int threads = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor, device));
  return threads;
}

template <class... Arguments>
struct Launch {
  void (*kernel)(Arguments...);
  std::int64_t blocks;
  int threads;
  std::size_t sharedBytes;
  int multiprocessors;

  [[nodiscard]] int residentBlocks() const {
    int each = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, sharedBytes));
    return each * multiprocessors;
  }

  // Limits the grid to the blocks that can be resident at once, as a grid barrier requires.
  [[nodiscard]] Launch limitedToResident() const {
    Launch fitting = *this;
    fitting.blocks = std::clamp<std::int64_t>(blocks, 1, residentBlocks());
    return fitting;
  }

  void run(cudaStream_t stream, std::type_identity_t<Arguments>... arguments) const {
    kernel<<<static_cast<unsigned>(blocks), threads, sharedBytes, stream>>>(arguments...);
    check(cudaGetLastError());
  }

  void runCooperatively(cudaStream_t stream, std::type_identity_t<Arguments>... arguments) const {
    void* addresses[] = {&arguments...};
    check(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel),
                                      static_cast<unsigned>(blocks), threads, addresses,
                                      sharedBytes, stream));
  }

  [[nodiscard]] LaunchFacts facts() const {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel));
    const int resident = residentBlocks();
    return {threads,
            blocks,
            attributes.numRegs,
            static_cast<int>(attributes.localSizeBytes),
            static_cast<int>(attributes.sharedSizeBytes + sharedBytes),
            resident,
            1.0 * resident * threads / threadsPerMultiprocessor() / multiprocessors};
  }

  // Empty with a driver that is too old to tell.
  [[nodiscard]] std::string symbol() const {
    const char* name = nullptr;
    if (cudaFuncGetName(&name, reinterpret_cast<const void*>(kernel)) == cudaSuccess) return name;
    cudaGetLastError();
    return {};
  }
};

template <class... Arguments>
Launch<Arguments...> launchOf(void (*kernel)(Arguments...), std::int64_t blocks, int threads,
                              std::size_t sharedBytes, int multiprocessors) {
  return {kernel, blocks, threads, sharedBytes, multiprocessors};
}

}  // namespace lockstep::gpu
