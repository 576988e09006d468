#pragma once

#include "render/scenery.hpp"
#include "sim/core/backend.hpp"

namespace lockstep {

// The pins, balls, rods and rails of the joints that hold at `time`. Ropes are not among them.
std::vector<render::Link> linksOf(const World& world, double time, const DisplayMapping& mapping);

}  // namespace lockstep
