#include "app/control/option_values.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "app/io/files.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view wanted) {
  throw InputError(fmt::format("must be {}, not '{}'", wanted, text));
}

constexpr std::array<std::string_view, 6> typeNames{"gas",   "halo",  "disk",
                                                    "bulge", "stars", "bndry"};

template <class Number>
std::optional<Number> toNumber(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

double withSign(double value, Sign sign, std::string_view text) {
  if (sign == Sign::notZero && value == 0) refuse(text, "other than 0");
  if (sign == Sign::notNegative && value < 0) refuse(text, "0 or more");
  if (sign == Sign::positive && value <= 0) refuse(text, "above 0");
  return value;
}

}  // namespace

std::int64_t parseLong(std::string_view text, std::int64_t least, std::int64_t most) {
  std::optional<std::int64_t> value = toNumber<std::int64_t>(text);
  const std::optional<double> real = toNumber<double>(text);
  // "100.000" is left out: where the dot groups thousands, it does not mean 100.
  const bool hasExponent = text.find_first_of("eE") != std::string_view::npos;
  if (!value && hasExponent && real && *real == std::floor(*real) && std::abs(*real) < 0x1p53)
    value = static_cast<std::int64_t>(*real);
  if (value && *value >= least && *value <= most) return *value;
  refuse(text, most == INT64_MAX ? fmt::format("a whole number, {} or more", least)
                                 : fmt::format("a whole number from {} to {}", least, most));
}

int parseInt(std::string_view text, int least, int most) {
  return static_cast<int>(parseLong(text, least, most));
}

double parseReal(std::string_view text, Sign sign) {
  const std::optional<double> value = toNumber<double>(text);
  if (!value || !std::isfinite(*value)) refuse(text, "a number, such as 0.25 or 1e-3");
  return withSign(*value, sign, text);
}

double parseReal(std::string_view text, Sign sign, Dimension dimension, const UnitSystem& units) {
  return withSign(parseQuantity(text, dimension, units), sign, text);
}

double parseBetween(std::string_view text, double least, double most) {
  const double value = parseReal(text, Sign::any);
  if (value < least || value > most) refuse(text, fmt::format("from {} to {}", least, most));
  return value;
}

std::vector<std::string_view> commaSeparated(std::string_view text) {
  std::vector<std::string_view> entries;
  for (std::size_t begin = 0; begin <= text.size(); begin += entries.back().size() + 1)
    entries.push_back(text.substr(begin, text.find(',', begin) - begin));
  return entries;
}

std::map<int, double> parseTypeLengths(std::string_view text, const UnitSystem& units) {
  std::map<int, double> lengths;
  if (text == "none") return lengths;
  for (const std::string_view entry : commaSeparated(text)) {
    const std::string_view name = entry.substr(0, entry.find('='));
    const auto* named = std::find(typeNames.begin(), typeNames.end(), name);
    const int type = named != typeNames.end() ? static_cast<int>(named - typeNames.begin())
                                              : toNumber<int>(name).value_or(-1);
    if (type < 0 || type > INT8_MAX || name == entry) {
      refuse(text, fmt::format("like halo=1,disk=0.4, where a type is its number or one of {}",
                               fmt::join(typeNames, ", ")));
    }
    lengths[type] =
        parseReal(entry.substr(name.size() + 1), Sign::notNegative, dimension::length, units);
  }
  return lengths;
}

std::string formatTypeLengths(const std::map<int, double>& lengths) {
  std::vector<std::string> entries;
  entries.reserve(lengths.size());
  for (const auto& [type, length] : lengths) {
    entries.push_back(type < std::ssize(typeNames)
                          ? fmt::format("{}={}", typeNames.at(type), length)
                          : fmt::format("{}={}", type, length));
  }
  return entries.empty() ? "none" : fmt::to_string(fmt::join(entries, ","));
}

std::size_t parseChoice(std::string_view text, std::span<const Variant> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].name == text) return i;
  }
  refuse(text, "one of " + listNames(values));
}

std::filesystem::path parseOutputName(std::string_view text,
                                      std::initializer_list<std::string_view> extensions) {
  if (std::find(extensions.begin(), extensions.end(), extensionOf(text)) != extensions.end())
    return text;
  refuse(text, fmt::format("a name that ends in {}", fmt::join(extensions, " or ")));
}

PictureSize parsePictureSize(std::string_view text) {
  constexpr int smallest = 16;
  constexpr int largest = 8192;
  const std::size_t cross = text.find_first_of("xX");
  const int width = toNumber<int>(text.substr(0, cross)).value_or(0);
  const int height =
      cross == std::string_view::npos ? 0 : toNumber<int>(text.substr(cross + 1)).value_or(0);
  if (std::min(width, height) >= smallest && std::max(width, height) <= largest)
    return {width, height};
  refuse(text, fmt::format("like 1280x720, with sides from {} to {}", smallest, largest));
}

}  // namespace lockstep
