#pragma once

#include "sim/core/units/unit_system.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Converts every quantity of the world, including its time. Throws InputError if a body's values
// overflow.
void convertUnits(World& world, const UnitConversion& conversion);

}  // namespace lockstep
