// What every format of bodies has to check.
#pragma once

#include "engine/io/input_file.hpp"

namespace lockstep {

// Throws InputError if there are more than the limit, or than memory holds.
void requireRoomForBodies(std::uint64_t count);

// Throws an InputError that names the first body with a negative mass or a value that is not
// finite.
void requireSoundBodies(const World& world);

}  // namespace lockstep
