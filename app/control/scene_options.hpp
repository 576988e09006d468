// Settles the options of a scene from what its file and the user give.
#pragma once

#include "app/control/scenes.hpp"

namespace lockstep {

// Why the options, or a change that they schedule, cannot run. Empty if they can.
std::string obstacleTo(const Options& options, const Workload& workload, Platforms& platforms);

// The user's options over a checkpoint's, less the stored variants that cannot run.
void resumeOptions(Scene& scene, const Assignments& stored, const Assignments& user,
                   Platforms& platforms);

// Adds a note if `type-softening` names a type that no body has.
void noteAbsentTypes(Scene& scene);

}  // namespace lockstep
