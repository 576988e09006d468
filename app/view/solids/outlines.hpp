// The lines that mark periodic sides, inlets and outlets.
#pragma once

#include "render/scenery.hpp"
#include "sim/core/backend.hpp"

namespace lockstep {

// The periodic sides. Along an axis that does not repeat, they are as wide as the scene now is.
render::Outline periodOutline(const World& world, const DisplayMapping& mapping);

// The zones of the inlets and outlets that have not closed by `time`.
std::vector<render::Outline> portalOutlines(const World& world, double time,
                                            const DisplayMapping& mapping);

}  // namespace lockstep
