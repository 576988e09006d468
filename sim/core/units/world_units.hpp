#pragma once

#include "sim/core/units/unit_system.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Every quantity of the world, its time included. Throws InputError if a body's numbers overflow.
void convertUnits(World& world, const UnitConversion& conversion);

}  // namespace lockstep
