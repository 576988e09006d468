// Recognises formats that Lockstep does not read, to give a helpful error.
#pragma once

#include <string_view>

namespace lockstep {

// Throws an InputError that names the format, if the start of a file matches one of them.
void refuseForeignFormat(std::string_view start);

}  // namespace lockstep
