// Text from a user's file stays text, wherever it is shown or written.
#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// The bytes of the first character, or 0 if they are not UTF-8.
std::size_t utf8Length(std::string_view text);

// With \xNN for each byte that is not UTF-8 or that a terminal would obey, apart from line breaks.
std::string printable(std::string_view text);

// Quoted where it has to be. Text that a spreadsheet would run as a formula gets an apostrophe.
std::string csvField(std::string_view text);

// One word for a POSIX shell, which is safe to paste.
std::string shellWord(std::string_view text);

}  // namespace lockstep
