#include "app/view/annotations/plain_text.hpp"

#include <algorithm>

#include "engine/io/file/text.hpp"

namespace lockstep {

std::string plainText(std::string_view text, int mostLetters) {
  std::string plain;
  for (int letters = 0; !text.empty(); ++letters) {
    if (letters == mostLetters) return plain + "\u2026";
    const std::size_t bytes = utf8Length(text);
    const auto first = static_cast<unsigned char>(text.front());
    const bool control = (first < ' ' && first != '\n') || first == 0x7F;
    plain += bytes == 0 ? "?" : control ? " " : text.substr(0, bytes);
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return plain;
}

std::string plainLine(std::string_view text, int mostLetters) {
  std::string line = plainText(text, mostLetters);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

}  // namespace lockstep
