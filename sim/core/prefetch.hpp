#pragma once

#include "sim/core/portable.hpp"

namespace lockstep {

// Starts that element of each array on its way to a GPU's L2 cache, so that memory works while a
// loop computes or waits at a barrier. A CPU guesses such things by itself.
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
