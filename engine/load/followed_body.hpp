#pragma once

#include "engine/config/options.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Its place among the bodies, whatever the case of the name. Throws InputError if none has it.
int bodyToFollow(const std::string& wanted, const std::map<int, std::string>& names);

// Puts ids in place of the names of the bodies that the camera is to follow, now or on schedule.
// Throws InputError if one is not in the world, so that it is refused before any step is taken.
void findFollowedBodies(Options& options, const World& world);

}  // namespace lockstep
