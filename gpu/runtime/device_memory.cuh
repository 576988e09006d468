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
