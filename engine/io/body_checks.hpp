// Checks shared by all the readers of body files.
#pragma once

#include "engine/io/input_file.hpp"

namespace lockstep {

// Throws InputError if `count` exceeds the limit on bodies, or would not fit in memory.
void requireRoomForBodies(std::uint64_t count);

// Throws an InputError that names the first body with a negative mass or a value that is not
// finite.
void requireSoundBodies(const World& world);

}  // namespace lockstep
