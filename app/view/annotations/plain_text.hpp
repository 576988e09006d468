// Sanitises text that may come from a user's file, for display.
#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// Returns valid UTF-8. Invalid bytes become question marks, control characters other than newline
// become spaces, and text beyond `mostLetters` becomes an ellipsis.
std::string plainText(std::string_view text, int mostLetters);
// The same, with spaces for newlines too.
std::string plainLine(std::string_view text, int mostLetters);

}  // namespace lockstep
