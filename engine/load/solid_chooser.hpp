#pragma once

#include "engine/load/run_spec.hpp"

namespace lockstep {

// Chooses dt, the precision and the reserve of iterations for solids, where neither the file's
// options nor the user's give them. A note tells of any that is not the usual one.
void chooseMissingForSolids(RunSpec& scene);

// Sets the G of solids, unless their scene or the user has given one. See self_gravity.hpp.
void suitGravityToSolids(Options& options, const World& world);

}  // namespace lockstep
