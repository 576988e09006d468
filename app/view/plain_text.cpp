#include "app/view/plain_text.hpp"

#include <algorithm>
#include <locale>

namespace lockstep {
namespace {

// 0 if the text does not start with a letter of UTF-8.
int bytesOfFirstLetter(std::string_view text) {
  if (static_cast<unsigned char>(text.front()) < 0x80) return 1;
  const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* const bytes = reinterpret_cast<const char8_t*>(text.data());
  std::mbstate_t state{};
  // Surrogates are no letters, though the library lets them pass.
  const bool surrogate = text.size() > 1 && bytes[0] == 0xED && bytes[1] >= 0xA0;
  return surrogate ? 0 : utf8.length(state, bytes, bytes + text.size(), 1);
}

}  // namespace

std::string plainText(std::string_view text, int mostLetters) {
  std::string plain;
  for (int letters = 0; !text.empty(); ++letters) {
    if (letters == mostLetters) return plain + "\u2026";
    const int bytes = bytesOfFirstLetter(text);
    const auto first = static_cast<unsigned char>(text.front());
    const bool control = (first < ' ' && first != '\n') || first == 0x7F;
    plain += bytes == 0 ? "?" : control ? " " : text.substr(0, bytes);
    text.remove_prefix(std::max(bytes, 1));
  }
  return plain;
}

std::string plainLine(std::string_view text, int mostLetters) {
  std::string line = plainText(text, mostLetters);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

}  // namespace lockstep
