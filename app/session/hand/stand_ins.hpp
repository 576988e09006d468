// A few hundred point masses that attract about as all of a world's do.
#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

inline constexpr int mostExactStandIns = 64;

// Up to mostExactStandIns bodies with mass stand for themselves, and so does one that outweighs
// many of a crowd. Each system keeps its mass, its centre of mass and its momentum.
World standInsFor(const World& world);

// About its centre of mass.
double halfMassRadiusOf(const World& world);

}  // namespace lockstep
