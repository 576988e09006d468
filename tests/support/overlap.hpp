#pragma once

#include "sim/core/world.hpp"

namespace lockstep::test {

// With each other or with a wall, found without the product's collision code.
bool anyBodiesOverlap(const World& world);

}  // namespace lockstep::test
