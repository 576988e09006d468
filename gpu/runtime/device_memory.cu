#include <algorithm>
#include <utility>

#include "gpu/runtime/check.cuh"
#include "gpu/runtime/device_memory.cuh"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep::gpu {
namespace {

thread_local BlockCache* cacheInUse = nullptr;

}  // namespace

BlockCache::Use::Use(BlockCache& cache, Occasion occasion) {
  if (occasion == newEdit) cache.older_ = std::exchange(cache.newer_, {});
  cacheInUse = &cache;
}

BlockCache::Use::~Use() { cacheInUse = nullptr; }

void BlockReleaser::operator()(void* data) const {
  if (cacheInUse == nullptr) {
    cudaFree(data);
  } else {
    cacheInUse->newer_.emplace_back(data, *this);
  }
}

DeviceBlock allocateOnDevice(std::size_t bytes) {
  if (cacheInUse != nullptr) {
    const auto fits = [&](const DeviceBlock& block) {
      const std::size_t size = block.get_deleter().bytes;
      return block && size >= bytes && size <= bytes + bytes / 16 + 4096;
    };
    for (std::vector<DeviceBlock>* blocks : {&cacheInUse->older_, &cacheInUse->newer_}) {
      if (const auto found = std::find_if(blocks->begin(), blocks->end(), fits);
          found != blocks->end())
        return std::move(*found);
    }
    // So that it still fits after more bodies have been added.
    bytes += bytes / 64 + 256;
  }
  void* data = nullptr;
  const cudaError_t result = cudaMalloc(&data, bytes);
  if (result == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw InputError("the GPU is out of memory: a buffer takes " + formatBytes(1.0 * bytes) +
                     " and " + formatBytes(freeDeviceMemory()) + " are free");
  }
  check(result);
  return {data, BlockReleaser{bytes}};
}

double freeDeviceMemory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

bool keepsOnDevice(std::size_t bytes) {
  if (bytes < std::size_t{1} << 20) return false;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free > bytes + total / 2;
}

void downloadInPieces(void* target, const void* source, std::size_t bytes, int device) {
  constexpr std::size_t piece = std::size_t{4} << 20;
  check(cudaSetDevice(device));
  for (std::size_t done = 0; done < bytes; done += piece) {
    check(cudaMemcpy(static_cast<std::byte*>(target) + done,
                     static_cast<const std::byte*>(source) + done, std::min(piece, bytes - done),
                     cudaMemcpyDeviceToHost));
  }
}

}  // namespace lockstep::gpu
