// The GPU's memory, in untyped blocks.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace lockstep::gpu {

struct BlockReleaser {
  std::size_t bytes = 0;
  void operator()(void* data) const;
};
using DeviceBlock = std::unique_ptr<void, BlockReleaser>;

// Throws InputError if there is no room.
DeviceBlock allocateOnDevice(std::size_t bytes);
double freeDeviceMemory();

// Whether a copy that no step needs should stay on the GPU. A small one is as quick to download,
// and half of the memory is left for the run to grow into.
bool keepsOnDevice(std::size_t bytes);
// For a thread of its own, which must not keep the one that queues the steps waiting.
void downloadInPieces(void* target, const void* source, std::size_t bytes, int device);

// An edit replaces many arrays with others of nearly the same size, and cudaMalloc and cudaFree
// would take most of its time. While a Use exists, the blocks that its thread releases wait here
// for the next request that they fit. They are not waited for, so nothing may still be using them.
class BlockCache {
 public:
  class Use {
   public:
    // A new edit frees the blocks that the last one had no need of.
    enum Occasion { newEdit, sameEdit };

    explicit Use(BlockCache& cache, Occasion occasion = newEdit);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();
  };

 private:
  friend struct BlockReleaser;
  friend DeviceBlock allocateOnDevice(std::size_t bytes);

  std::vector<DeviceBlock> older_;
  std::vector<DeviceBlock> newer_;
};

}  // namespace lockstep::gpu
