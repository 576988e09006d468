// NEMO's binary snapshots, as mkplummer, hackcode1 and gyrfalcON write them.
#pragma once

#include "engine/io/input_file.hpp"

namespace lockstep {

bool startsAsNemo(std::string_view start);
// The last snapshot that has positions. Throws InputError without the file's name.
InputFile readNemo(std::string_view bytes);

}  // namespace lockstep
