// Settings for bodies that came without any. Each is rounded to one digit.
#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

// None for a few bodies, which are taken to be real points. For many, which sample a smooth system,
// a fraction of their spacing.
double suggestSoftening(const World& world);

// Short enough for the quickest orbit that a sample of the bodies starts on.
double suggestTimeStep(const World& world, double gravitationalConstant, double softening);

}  // namespace lockstep
