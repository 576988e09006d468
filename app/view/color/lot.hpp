#pragma once

#include <cstdint>

namespace lockstep {

// From 0 to 1, and always the same for an id, so a body keeps its look while others come and go.
// Each `draw` is independent of the others.
inline float lotOf(std::int64_t id, std::uint64_t draw = 0) {
  std::uint64_t bits = (static_cast<std::uint64_t>(id) + (draw << 48)) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
  return static_cast<float>(bits >> 40) * 0x1p-24F;
}

}  // namespace lockstep
