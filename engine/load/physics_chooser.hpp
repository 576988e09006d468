#pragma once

#include "engine/load/run_spec.hpp"

namespace lockstep {

// Chooses the softening, the integrator, the precision and dt of point masses, where neither the
// file's options nor the user's give them, and says so in a note. `sampled` tells that the bodies
// come from a simulation code or from a generator of smooth systems.
void chooseMissingPhysics(RunSpec& scene, bool sampled, Platforms& platforms);

// A built-in scene's dt and precision suit its own physics. This keeps them right under the user's.
void guardBuiltInStep(RunSpec& scene, Platforms& platforms);

// The integrator and the step suit the physics that they were chosen for. This keeps them right for
// a run that gains a force or a solid, as far as the user has not set them. It notes a change of
// integrator.
void suitStepsToNewPhysics(RunSpec& scene);
// Takes that change of integrator back once the forces are gone, if the other options allow it.
void leaveLeapfrog(RunSpec& scene, Platforms& platforms);

}  // namespace lockstep
