#pragma once

#include "sim/device/portable.hpp"

namespace lockstep {

// Prefetches element `index` of each array into a GPU's L2 cache, so that the load overlaps with
// computing or waiting at a barrier. A CPU has a hardware prefetcher, so there it does nothing.
template <class... T>
LOCKSTEP_HD void prefetch([[maybe_unused]] int index, [[maybe_unused]] const T*... arrays) {
#ifdef __CUDA_ARCH__
  const auto fetch = [](const void* address) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
  };
  (fetch(arrays + index), ...);
#endif
}

}  // namespace lockstep
