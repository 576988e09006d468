#include "app/io/table_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view noBreakSpace = "\xC2\xA0";
constexpr std::string_view typographicMinus = "\xE2\x88\x92";

std::string_view trimmed(std::string_view text) {
  const auto isVisibleAscii = [](char letter) { return letter > ' ' && letter < '\x7F'; };
  if (text.empty() || (isVisibleAscii(text.front()) && isVisibleAscii(text.back()))) return text;
  for (std::size_t before = npos; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {{" "}, {"\t"}, noBreakSpace}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

// The first place, from `start` on and outside quotes, where stops(place) holds; or the end. A
// quote opens only at the start of a field and if another closes it, so a stray one swallows
// nothing.
template <class Stops>
std::size_t findUnquoted(std::string_view text, std::size_t start, Stops stops) {
  for (std::size_t i = start; i < text.size(); ++i) {
    if (stops(i)) return i;
    if (text[i] != '"') continue;
    const bool opens =
        i == start || text[i - 1] == '"' ||
        std::find(separators.begin(), separators.end(), text[i - 1]) != separators.end();
    if (const std::size_t closing = opens ? text.find('"', i + 1) : npos; closing != npos)
      i = closing;
  }
  return text.size();
}

// A # starts a comment only after a blank, so that a name may hold one.
bool startsComment(std::string_view text, std::size_t at) {
  return text[at] == '#' && at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t');
}

// From `start` on. Two plain searches are far quicker than one for either letter.
std::size_t findLineEnd(std::string_view text, std::size_t start) {
  constexpr std::size_t stride = 256;
  for (; start < text.size(); start += stride) {
    const std::string_view piece = text.substr(start, stride);
    if (const std::size_t at = std::min(piece.find('\n'), piece.find('\r')); at != npos)
      return start + at;
  }
  return text.size();
}

std::optional<double> parsePlainNumber(std::string_view text) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

int countLineEnds(std::string_view text) {
  text.remove_prefix(findLineEnd(text, 0));
  int count = 0;
  for (std::size_t i = 0; i < text.size(); ++i)
    count += text[i] == '\n' || (text[i] == '\r' && text.substr(i, 2) != "\r\n") ? 1 : 0;
  return count;
}

}  // namespace

std::vector<TableLine> splitLines(std::string_view text) {
  if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
  std::vector<TableLine> lines;
  for (int number = 1; !text.empty();) {
    std::size_t end = findLineEnd(text, 0);
    const std::string_view content = trimmed(text.substr(0, end));
    const std::size_t afterMarker = std::min(content.find_first_not_of("#%!/`"), content.size());
    if (afterMarker > 0 && afterMarker < content.size()) {
      lines.push_back({number, trimmed(content.substr(afterMarker)), true});
    } else if (afterMarker < content.size() && content.find('"') == npos &&
               content.find('#') == npos) {
      lines.push_back({number, text.substr(0, end), false});
    } else if (afterMarker < content.size()) {
      // A quoted field may hold line breaks. Leading tabs stay: they may stand for empty fields.
      const std::size_t rowEnd = findUnquoted(text, 0, [&](std::size_t i) {
        return text[i] == '\r' || text[i] == '\n' || startsComment(text, i);
      });
      lines.push_back({number, text.substr(0, rowEnd), false});
      end = findLineEnd(text, rowEnd);
    }
    end = std::min(text.find_first_not_of("\r\n", end), text.size());
    number += countLineEnds(text.substr(0, end));
    text.remove_prefix(end);
  }
  return lines;
}

std::vector<std::string_view> splitFields(std::string_view line, char separator) {
  constexpr std::size_t usualWidth = 16;
  std::vector<std::string_view> fields;
  fields.reserve(usualWidth);
  const auto separates = [&](std::size_t i) {
    return line[i] == separator || (separator == ' ' && line[i] == '\t');
  };
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = findUnquoted(line, start, separates);
    std::string_view field = trimmed(line.substr(start, end - start));
    start = end + 1;
    if (field.empty() && separator == ' ') continue;
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
      field = trimmed(field.substr(1, field.size() - 2));
    fields.push_back(field);
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

std::string withPlainSpaces(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = 0; (at = plain.find(noBreakSpace, at)) != npos;)
    plain.replace(at, noBreakSpace.size(), " ");
  return plain;
}

std::string parseTableText(std::string_view field) {
  // What keeps a spreadsheet from running it as a formula.
  if (field.starts_with('\'') && field.find_first_of("=+-@") == 1) field.remove_prefix(1);
  std::string text;
  for (std::size_t i = 0; i < field.size(); ++i) {
    const std::string_view pair = field.substr(i, 2);
    if (pair == "\"\"" || pair == "\r\n") ++i;
    text += static_cast<unsigned char>(field[i]) < ' ' ? ' ' : field[i];
  }
  return text;
}

std::optional<double> parseTableNumber(std::string_view field) {
  if (const std::optional<double> value = parsePlainNumber(field)) return value;
  std::string text(field.starts_with('+') ? field.substr(1) : field);
  for (std::size_t at = 0; (at = text.find(typographicMinus, at)) != npos;)
    text.replace(at, typographicMinus.size(), "-");
  for (char& letter : text) {
    if (letter == ',') letter = '.';
    if (letter == 'D' || letter == 'd') letter = 'e';
  }
  // Fortran drops the letter of an exponent with three digits, as in 0.1-100.
  if (const std::size_t sign = text.find_last_of("+-"); sign != npos && sign + 4 == text.size() &&
                                                        text.find('.') < sign &&
                                                        text.find_first_of("eE") == npos)
    text.insert(sign, "e");
  return parsePlainNumber(text);
}

std::optional<std::int64_t> parseTableInteger(std::string_view field) {
  std::int64_t exact = 0;
  const char* const end = field.data() + field.size();
  const auto [stop, error] = std::from_chars(field.data(), end, exact);
  if (error == std::errc{} && stop == end) return exact;
  const std::optional<double> value = parseTableNumber(field);
  if (!value || !(std::abs(*value) <= 0x1p53) || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

void DecimalMarks::see(std::string_view number, int line) {
  const std::size_t mark = std::min(number.find('.'), number.find(','));
  if (mark == npos) return;
  std::optional<Example>& first = number[mark] == '.' ? point_ : comma_;
  if (!first) first = {std::string(number), line};
  if (number[mark] == '.') return;
  const std::size_t firstDigit = number.find_first_of("0123456789");
  const bool couldGroup = firstDigit < mark && number[firstDigit] != '0' &&
                          mark - firstDigit <= 3 && number.size() - mark == 4;
  commaIsSurelyDecimal_ = commaIsSurelyDecimal_ || !couldGroup;
}

void DecimalMarks::requireUnambiguous(char separator) const {
  if (!comma_) return;
  if (point_) {
    throw InputError(fmt::format(
        "line {} has '{}' but line {} has '{}'; use one decimal mark, and no thousands separators",
        comma_->line, comma_->number, point_->line, point_->number));
  }
  // Semicolons are what spreadsheets write where the comma is the decimal mark.
  if (!commaIsSurelyDecimal_ && separator != ';') {
    throw InputError(
        fmt::format("line {}: the comma in '{}' could be a decimal mark or group thousands; use "
                    "decimal points and no grouping",
                    comma_->line, comma_->number));
  }
}

}  // namespace lockstep
