#pragma once

#include "sim/core/units/unit_system.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// The default G for a scene of solids. It is the physical constant for asteroids and anything
// larger, unless a uniform field far outweighs their self-gravity. For sand and machines it is 0,
// which saves the sum over all pairs.
//
// A point mass is there to attract, so with one it is that of the units. The exception is a uniform
// field with no physical units: such numbers are usually SI, and a G of 1 would crush the scene.
double gravitationalConstantForSolids(const World& world, const UnitSystem& units);

}  // namespace lockstep
