// A text table with a row for each sphere. Unlike a table of bodies, it needs no masses.
#pragma once

#include "engine/io/packing/packing.hpp"

namespace lockstep {

// Whether it has a header that names a place and a size, and no mass.
bool startsAsMasslessSphereTable(std::string_view text);

// Throws InputError without the file's name.
Packing readSphereTable(std::string_view text, std::string_view columns);

}  // namespace lockstep
