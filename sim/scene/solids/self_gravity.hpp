#pragma once

#include "sim/core/units/unit_system.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// The default G for a scene of solids. It is the physical constant for asteroids and anything
// larger, unless a uniform field far outweighs their self-gravity. For sand and machines it is 0,
// which saves the sum over all pairs.
double gravitationalConstantForSolids(const World& world, const UnitSystem& units);

}  // namespace lockstep
