#pragma once

#include "sim/core/settings.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Whether floats can hold softened point masses in their rest frame. They cannot where a clump is,
// or within a thousand steps will be, too far out for its size.
bool floatsResolve(const World& world, const Settings& settings);

}  // namespace lockstep
