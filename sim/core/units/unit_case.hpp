// A few units, such as Mpc and mpc, are told apart only by the case of a letter.
#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// The end of a refusal, if the text spells such a unit in a third way, as in "MPC". Else empty.
std::string doubtAboutCase(std::string_view text);

}  // namespace lockstep
