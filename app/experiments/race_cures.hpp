#pragma once

#include <array>

#include "sim/core/settings.hpp"

namespace lockstep {

struct RaceSetup {
  Variant variant;
  std::string_view kernel;
  std::string_view sync;
};

// The racy kernel, and then the fixes for its data race. All add the same terms in the same order.
inline std::span<const RaceSetup> raceAndCures(std::string_view backend) {
  static constexpr std::array<RaceSetup, 4> onGpu{{
      {{"racy",
        "One kernel reads and writes the same positions. __syncthreads orders the threads of one "
        "block, and the race is between blocks."},
       racyKernel,
       "graph"},
      {{"two-buffers",
        "The same kernel reads one buffer and writes another, and they swap each step."},
       pingpongKernel,
       "graph"},
      {{"kernel-boundary", "One kernel writes the positions, and the next reads them."},
       "tiled",
       "graph"},
      {{"grid-barrier",
        "One cooperative kernel, in which all blocks meet between writing and reading."},
       "tiled",
       "grid"},
  }};
  static constexpr std::array<RaceSetup, 3> onCpu{{
      {{"racy", "One parallel loop reads and writes the same positions."}, racyKernel, automatic},
      {{"two-buffers", "The same loop reads one buffer and writes another."},
       pingpongKernel,
       automatic},
      {{"barrier",
        "One loop writes the positions, all threads meet, and the next loop reads them."},
       "openmp",
       automatic},
  }};
  return backend == "cpu" ? std::span<const RaceSetup>(onCpu) : onGpu;
}

}  // namespace lockstep
