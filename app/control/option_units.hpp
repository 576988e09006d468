// What `units` does to the other options.
#pragma once

#include "app/control/options.hpp"

namespace lockstep {

// Where the options have a scale, it converts their quantities and the scale; the caller converts
// the bodies from the old scale to the new. Otherwise it sets G, unless gravity is off.
void setUnits(Options& options, const UnitSystem& units);

void convertUnits(Look& look, const UnitConversion& conversion);

// The same quantity for a run in other units. Any other option stays as it is.
Assignment converted(Assignment option, const UnitSystem& from, const UnitSystem& to);

// Sets the G of solids, unless their scene or the user has given one.
void suitGravityToSolids(Options& options, const World& world);

}  // namespace lockstep
