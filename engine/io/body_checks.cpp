#include "engine/io/body_checks.hpp"

#include <fmt/core.h>

#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {

void requireRoomForBodies(std::uint64_t count) {
  if (count > maxBodies)
    throw InputError(fmt::format("it holds {} bodies, and the limit is {}", count, maxBodies));
  requireMemory(fmt::format("its {} bodies", count), static_cast<double>(count * sizeof(Body)),
                "the host", usableHostMemory());
}

void requireSoundBodies(const World& world) {
  for (const Body& body : world.bodies) {
    if (isFinite(body.position) && isFinite(body.velocity) && std::isfinite(body.mass) &&
        body.mass >= 0 && std::isfinite(body.softening))
      continue;
    throw InputError(fmt::format("body {} has a negative mass or a value that is not finite",
                                 formatId(body.id)));
  }
}

}  // namespace lockstep
