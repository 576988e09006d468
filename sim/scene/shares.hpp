// Resizing a scene, and checking that it fits in memory.
#pragma once

#include <cstdint>
#include <span>

namespace lockstep {

// Scales the counts of a scene's random parts, so that it has `bodies` in all in place of
// `present`. Throws InputError if that is impossible.
void shareOut(std::span<int* const> counts, std::int64_t present, int bodies);

// Throws InputError unless the host can hold a world of this size.
void requireHostRoom(std::int64_t bodies, double bytesEach);

}  // namespace lockstep
