#include "sim/scene/shares.hpp"

#include <fmt/core.h>

#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {

void shareOut(std::span<int* const> counts, std::int64_t present, int bodies) {
  if (bodies == present) return;
  std::int64_t written = 0;
  for (const int* count : counts) written += *count;
  const std::int64_t placed = present - written;
  if (written == 0) {
    throw InputError(
        fmt::format("it holds {} bodies; `bodies` sizes only the built-in scenes and files that "
                    "make bodies at random",
                    placed));
  }
  if (bodies < placed)
    throw InputError(fmt::format("bodies must be at least {}, which it places itself", placed));

  const std::int64_t wanted = bodies - placed;
  std::int64_t writtenSoFar = 0;
  std::int64_t givenSoFar = 0;
  for (int* count : counts) {
    // Rounding the running total makes the shares add up.
    writtenSoFar += *count;
    *count = static_cast<int>((wanted * writtenSoFar + written / 2) / written - givenSoFar);
    givenSoFar += *count;
  }
}

void requireHostRoom(std::int64_t bodies, double bytesEach) {
  // Twice the size, since two worlds exist while a scene is being replaced.
  requireMemory(fmt::format("{} bodies", bodies), 2 * bytesEach * static_cast<double>(bodies),
                "the host", usableHostMemory());
}

}  // namespace lockstep
