// A few units, such as Mpc and mpc, are told apart only by the case of a letter.
#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// A hint to append to an error message, if the text has such a unit in an ambiguous case, as in
// "MPC". Otherwise empty.
std::string doubtAboutCase(std::string_view text);

}  // namespace lockstep
