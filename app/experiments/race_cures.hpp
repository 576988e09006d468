#pragma once

#include <array>

#include "sim/core/variant.hpp"

namespace lockstep {

struct RaceSetup {
  Variant variant;
  std::string_view kernel;
  std::string_view sync;
};

// The racy kernel, and three fixes for its data race. All four add the same terms in the same
// order.
inline constexpr std::array<RaceSetup, 4> raceAndCures{{
    {{"racy",
      "One kernel reads and writes the same positions. __syncthreads orders the threads of one "
      "block, and the race is between blocks."},
     "racy",
     "graph"},
    {{"two-buffers",
      "The same kernel reads one buffer and writes another, and they swap each step."},
     "pingpong",
     "graph"},
    {{"kernel-boundary", "One kernel writes the positions, and the next reads them."},
     "tiled",
     "graph"},
    {{"grid-barrier",
      "One cooperative kernel, in which all blocks meet between writing and reading."},
     "tiled",
     "grid"},
}};

}  // namespace lockstep
