#include "engine/io/table/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/io/file/files.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

template <class Number>
std::optional<Number> parsePlain(std::string_view text) {
  Number value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

std::size_t leadingDigits(std::string_view text) {
  return std::min(text.find_first_not_of(decimalDigits), text.size());
}

struct Grouping {
  std::string number;  // without its thousands separators
  std::string_view mark;
  bool isPlain;  // unambiguous, unlike 1,500, whose comma may be a decimal mark
};

std::optional<Grouping> findGrouping(std::string_view field) {
  const std::size_t start = std::min(field.find_first_of(decimalDigits), field.size());
  const std::size_t leading = leadingDigits(field.substr(start));
  if (leading == 0 || leading > 3 || field[start] == '0' || field.find_first_of(".,") < start)
    return std::nullopt;
  for (const std::string_view mark : {",", ".", "'", " ", "\u00a0", "\u202f", "\u2019"}) {
    std::string_view rest = field.substr(start + leading);
    if (!rest.starts_with(mark)) continue;
    std::string number(field.substr(0, start + leading));
    int groups = 0;
    for (; rest.starts_with(mark) && leadingDigits(rest.substr(mark.size())) == 3; ++groups) {
      number += rest.substr(mark.size(), 3);
      rest.remove_prefix(mark.size() + 3);
    }
    const bool hasDecimals = rest.find_first_of(".,") == 0 && !rest.starts_with(mark);
    if (groups == 0 || (!rest.empty() && !hasDecimals)) break;
    return {{number.append(rest), mark, hasDecimals || groups > 1 || (mark != "," && mark != ".")}};
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> parseTableNumber(std::string_view field) {
  constexpr auto npos = std::string_view::npos;
  if (const std::optional<double> value = parsePlain<double>(field)) return value;
  if (field.starts_with('+')) field.remove_prefix(1);
  const std::optional<Grouping> grouping = findGrouping(field);
  std::string text = grouping && grouping->isPlain ? grouping->number : std::string(field);
  // Replace up to two: the number's sign and the exponent's.
  constexpr std::string_view typographicMinus = "\u2212";
  for (const int sign [[maybe_unused]] : {0, 1}) {
    if (const std::size_t at = text.find(typographicMinus); at != npos)
      text.replace(at, typographicMinus.size(), "-");
  }
  for (char& letter : text) {
    if (letter == ',') letter = '.';
    if (letter == 'D' || letter == 'd') letter = 'e';
  }
  // Fortran omits the E before a three-digit exponent, as in 0.1-100.
  if (const std::size_t sign = text.find_last_of("+-"); sign != npos && sign + 4 == text.size() &&
                                                        text.find('.') < sign &&
                                                        text.find_first_of("eE") == npos)
    text.insert(sign, "e");
  return parsePlain<double>(text);
}

std::optional<std::int64_t> parseTableInteger(std::string_view field) {
  if (const auto exact = parsePlain<std::int64_t>(field)) return exact;
  if (const auto large = parsePlain<std::uint64_t>(field)) return static_cast<std::int64_t>(*large);
  const std::optional<double> value = parseTableNumber(field);
  if (!value || !(std::abs(*value) <= 0x1p53) || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

bool isMissingValue(std::string_view field) {
  constexpr auto words = std::to_array<std::string_view>(
      {"", "-", "--", "?", "na", "n/a", "#n/a", "<na>", "nan", "none", "null"});
  return field.size() <= 4 && std::ranges::count(words, lowerCase(field)) > 0;
}

void DecimalMarks::see(std::string_view number, int line) {
  const bool hasPoint = number.find('.') != std::string_view::npos;
  const bool hasComma = number.find(',') != std::string_view::npos;
  if (!hasComma && (!hasPoint || (point_ && point_->isSurelyDecimal && !comma_ &&
                                  std::ranges::count(number, '.') == 1)))
    return;
  const std::optional<Grouping> grouping = findGrouping(number);
  const bool isGrouped = grouping && grouping->isPlain;
  // Whichever mark groups thousands, the other is the decimal one.
  const bool usesComma = isGrouped && grouping->mark == ","   ? false
                         : isGrouped && grouping->mark == "." ? true
                                                              : hasComma;
  std::optional<Use>& use = usesComma ? comma_ : point_;
  if (!use) use = {std::string(number), line};
  use->isSurelyDecimal = use->isSurelyDecimal || !grouping || isGrouped;
}

void DecimalMarks::requireUnambiguous(char separator) const {
  if (comma_ && point_) {
    throw InputError(fmt::format(
        "line {} has '{}' but line {} has '{}'; use one decimal mark, and no thousands separators",
        comma_->line, comma_->number, point_->line, point_->number));
  }
  // Spreadsheets separate fields with semicolons in locales that have a decimal comma.
  const std::optional<Use>& unexpected = separator == ';' ? point_ : comma_;
  if (unexpected && !unexpected->isSurelyDecimal) {
    throw InputError(
        fmt::format("line {}: the {} in '{}' could be a decimal mark or group thousands; save the "
                    "table with {} and no grouping",
                    unexpected->line, separator == ';' ? "point" : "comma", unexpected->number,
                    separator == ';' ? "commas between its fields" : "decimal points"));
  }
}

}  // namespace lockstep
