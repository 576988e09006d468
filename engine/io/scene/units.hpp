// The units that an input is in, and the quantities of a scene file that have units.
#pragma once

#include "engine/io/input_file.hpp"
#include "engine/io/toml/tree.hpp"

namespace lockstep {

// The units in `options`, or else the user's, or else N-body units.
UnitSystem unitsOfScene(const Layer& options, const ReadHints& hints);

// Converts each quantity with a unit, such as radius = "5 cm", to a plain number in `units`.
void resolveQuantities(TomlValue& scene, const UnitSystem& units);

// Converts each plain number that is a quantity. `key` is that of the value.
void convertQuantities(TomlValue& value, const UnitConversion& conversion,
                       std::string_view key = {});

}  // namespace lockstep
