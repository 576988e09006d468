#pragma once

#include "sim/core/unit_system.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// The G of solids whose scene gives none. It is that of the units for asteroids and anything
// larger, unless a uniform field outweighs their pull. For sand and machines it is 0, which spares
// the sum over all pairs.
double gravitationalConstantForSolids(const World& world, const UnitSystem& units);

}  // namespace lockstep
