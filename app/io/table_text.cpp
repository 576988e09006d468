#include "app/io/table_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view noBreakSpace = "\xC2\xA0";
constexpr std::string_view typographicMinus = "\xE2\x88\x92";

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = npos; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {{" "}, {"\t"}, noBreakSpace}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

// A # starts a comment where it follows a blank outside quotes, so that a name may hold one.
std::string_view withoutTrailingComment(std::string_view line) {
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') quoted = !quoted;
    if (line[i] == '#' && !quoted && i > 0 && (line[i - 1] == ' ' || line[i - 1] == '\t'))
      return line.substr(0, i);
  }
  return line;
}

}  // namespace

std::vector<TableLine> splitLines(std::string_view text) {
  if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
  std::vector<TableLine> lines;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));

    const std::string_view content = trimmed(line);
    const std::size_t afterMarker = std::min(content.find_first_not_of("#%!/"), content.size());
    if (afterMarker == content.size()) continue;
    // Leading tabs stay, since they may stand for empty fields.
    lines.push_back(afterMarker > 0 ? TableLine{number, trimmed(content.substr(afterMarker)), true}
                                    : TableLine{number, withoutTrailingComment(line), false});
  }
  return lines;
}

std::vector<std::string_view> splitFields(std::string_view line, char separator) {
  std::vector<std::string_view> fields;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size()) {
      if (line[i] == '"') quoted = !quoted;
      if (quoted || (line[i] != separator && (separator != ' ' || line[i] != '\t'))) continue;
    }
    std::string_view field = trimmed(line.substr(start, i - start));
    start = i + 1;
    if (field.empty() && separator == ' ') continue;
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
      field = trimmed(field.substr(1, field.size() - 2));
    fields.push_back(field);
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

std::optional<double> parseTableNumber(std::string_view field) {
  std::string text(field.starts_with('+') ? field.substr(1) : field);
  for (std::size_t at = 0; (at = text.find(typographicMinus, at)) != npos;)
    text.replace(at, typographicMinus.size(), "-");
  for (char& letter : text) {
    if (letter == ',') letter = '.';
    if (letter == 'D' || letter == 'd') letter = 'e';
  }
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

void DecimalMarks::see(std::string_view number, int line) {
  const std::size_t mark = number.find_first_of(".,");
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
