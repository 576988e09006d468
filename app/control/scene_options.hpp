// Settles the options of a scene: what its file and the user give, and what neither does.
#pragma once

#include "app/control/scenes.hpp"

namespace lockstep {

// The user's options over a checkpoint's, less the stored variants that cannot run.
void resumeOptions(Scene& scene, const Assignments& stored, const Assignments& user,
                   Platforms& platforms);

// Adds a note if `type-softening` names a type that no body has.
void noteAbsentTypes(Scene& scene);

// Chooses the softening, the integrator and dt of point masses, where neither the file's options
// nor the user's give them, and says so in a note.
void chooseMissingPhysics(Scene& scene, const Assignments& own, const Assignments& user,
                          Platforms& platforms);

}  // namespace lockstep
