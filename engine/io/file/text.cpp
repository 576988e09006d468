#include "engine/io/file/text.hpp"

#include <fmt/core.h>

#include <bit>

namespace lockstep {
namespace {

// Includes the C1 control characters, U+0080 to U+009F.
bool isControlCharacter(std::string_view character) {
  return character < " " || character == "\x7F" || (character >= "\u0080" && character <= "\u009F");
}

std::string withEach(char letter, std::string_view replacement, std::string_view text) {
  std::string result;
  for (const char& each : text) result += each == letter ? replacement : std::string_view(&each, 1);
  return result;
}

}  // namespace

std::size_t utf8Length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t bytes = std::countl_one(lead);
  if (bytes == 0) return 1;
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return 0;
  unsigned code = lead & (0x7FU >> bytes);
  for (const unsigned char next : text.substr(1, bytes - 1)) {
    if (std::countl_one(next) != 1) return 0;
    code = code << 6 | (next & 0x3FU);
  }
  const unsigned lowest = bytes == 2 ? 0x80 : bytes == 3 ? 0x800 : 0x10000;
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= lowest && code <= 0x10FFFF && !surrogate ? bytes : 0;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, utf8Length(text));
    if (character.empty() || (isControlCharacter(character) && character != "\n")) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
      text.remove_prefix(1);
    } else {
      shown += character;
      text.remove_prefix(character.size());
    }
  }
  return shown;
}

std::string csvField(std::string_view text) {
  std::string shown = printable(text);
  const std::size_t first = shown.find_first_not_of(" \n");
  const bool formula = first != std::string::npos && first == shown.find_first_of("=+-@");
  // Semicolons need quotes because spreadsheets split at them in locales with a decimal comma. So
  // does #, which some readers take as the start of a comment.
  if (!formula && shown.find_first_of(",;#\"\n") == std::string::npos) return shown;
  return fmt::format("\"{}{}\"", formula ? "'" : "", withEach('"', "\"\"", shown));
}

std::string shellWord(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos)
    return std::string(text);
  if (printable(text) == text) return "'" + withEach('\'', "'\\''", text) + "'";
  // A terminal acts on a pasted control character even inside quotes, so use octal escapes.
  std::string word = "$'";
  for (const char letter : text) {
    word += plain.find(letter) != std::string_view::npos
                ? std::string{letter}
                : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
  }
  return word + "'";
}

}  // namespace lockstep
