// A table with the orbital elements of a body on each row. See docs/orbits.md.
#pragma once

#include "engine/io/input_file.hpp"

namespace lockstep {

// Whether its header, or else the user's list of columns, names elements and no position.
bool startsAsElementTable(std::string_view start, std::string_view columns);
// Throws InputError without the file's name.
InputFile readElementTable(std::string_view text, const ReadHints& hints);

}  // namespace lockstep
