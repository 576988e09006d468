// Places the grains that an inlet owes.
#pragma once

#include <span>

#include "sim/core/backend.hpp"

namespace lockstep {

// How many it should have added by this time, on the clock of the motions.
std::int64_t grainsDue(const Inlet& inlet, double time);

// The longest time between two calls of newGrains in which the inlet is not crowded by its own.
double refillTimeOf(const Inlet& inlet);

// Those that find room clear of the walls and of `near`. It counts them in the inlet, and the
// others stay due. `world` gives the walls and compounds. The result depends on nothing but the
// arguments.
std::vector<NewBody> newGrains(Inlet& inlet, double time, const World& world,
                               std::vector<PlacedSolid> near);

}  // namespace lockstep
