// Text that may come from a user's file, made fit to be shown.
#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// Valid UTF-8, with a question mark for each byte that was not, a space for each control character
// but the newline, and an ellipsis for whatever follows `mostLetters`.
std::string plainText(std::string_view text, int mostLetters);
// The same, with spaces for newlines too.
std::string plainLine(std::string_view text, int mostLetters);

}  // namespace lockstep
