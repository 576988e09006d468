#pragma once

#include "app/control/scenes.hpp"

namespace lockstep {

// Chooses dt, the precision and the reserve of iterations for solids, where neither the file's
// options nor the user's give them. A note tells of any that is not the usual one.
void chooseMissingForSolids(Scene& scene, const Assignments& own, const Assignments& user);

}  // namespace lockstep
