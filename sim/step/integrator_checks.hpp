// What each integrator can follow. Both functions throw InputError, with the cause and a remedy.
#pragma once

#include "sim/core/scene_data.hpp"

namespace lockstep {

// The settings' kernel is resolved.
void requireIntegratorToSuit(const Settings& settings, const Workload& workload);
// The part that needs the bodies themselves.
void requireIntegratorToSuit(const Settings& settings, const World& world);

}  // namespace lockstep
