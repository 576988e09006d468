// Escapes text from a user's file, so that no terminal, spreadsheet or shell treats it as a
// command.
#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// The length in bytes of the first character, or 0 if it is not valid UTF-8.
std::size_t utf8Length(std::string_view text);

// Replaces invalid UTF-8 and control characters, except newlines, with \xNN.
std::string printable(std::string_view text);

// Quotes the text if necessary. Text that a spreadsheet would run as a formula gets a leading
// apostrophe.
std::string csvField(std::string_view text);

// Quotes the text as one word for a POSIX shell, safe to paste.
std::string shellWord(std::string_view text);

}  // namespace lockstep
