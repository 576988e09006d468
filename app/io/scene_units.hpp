// The units and the G that options state, and the quantities of a scene file that have units.
#pragma once

#include "app/io/input_file.hpp"
#include "app/io/toml_tree.hpp"

namespace lockstep {

// Each throws an InputError that names the option, if its value is wrong.
std::optional<UnitSystem> statedUnits(const Assignments& options);
double quantityOf(const Assignment& option, Dimension dimension, const UnitSystem& units);

// Those of its options, or else the user's, or else N-body units.
UnitSystem unitsOfScene(const Assignments& options, const ReadHints& hints);

// Makes each quantity with a unit, such as radius = "5 cm", a plain number in `units`.
void resolveQuantities(TomlValue& scene, const UnitSystem& units);

// That of `G`, or else that of `units`, or nothing if the options have neither.
std::optional<double> statedGravity(const Assignments& options);

}  // namespace lockstep
