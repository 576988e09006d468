// Formats that people may hand to Lockstep, and that it does not read.
#pragma once

#include <string_view>

namespace lockstep {

// Throws an InputError that names the format, if a file that starts so is in one of them.
void refuseForeignFormat(std::string_view start);

}  // namespace lockstep
