#include "engine/config/value_types.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <charconv>
#include <cmath>

#include "engine/config/assignment.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

using Text = std::string_view;

constexpr std::array<Text, 6> typeNames{"gas", "halo", "disk", "bulge", "stars", "bndry"};

[[noreturn]] void refuse(Text text, Text wanted) {
  throw InputError(fmt::format("must be {}, not '{}'", wanted, text));
}

template <class Number>
std::optional<Number> toNumber(Text text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

void requireSign(double value, Sign sign, Text text) {
  if (sign == Sign::notZero && value == 0) refuse(text, "other than 0");
  if (sign == Sign::notNegative && value < 0) refuse(text, "0 or more");
  if (sign == Sign::positive && value <= 0) refuse(text, "above 0");
}

// Also takes a whole number written as 1e6.
std::int64_t parseWhole(Text text, std::int64_t least, std::int64_t most = INT64_MAX) {
  std::optional<std::int64_t> value = toNumber<std::int64_t>(text);
  const std::optional<double> real = toNumber<double>(text);
  // "100.000" is left out: where the dot groups thousands, it does not mean 100.
  const bool hasExponent = text.find_first_of("eE") != Text::npos;
  if (!value && hasExponent && real && *real == std::floor(*real) && std::abs(*real) < 0x1p53)
    value = static_cast<std::int64_t>(*real);
  if (value && *value >= least && *value <= most) return *value;
  refuse(text, most == INT64_MAX ? fmt::format("a whole number, {} or more", least)
                                 : fmt::format("a whole number from {} to {}", least, most));
}

std::vector<Text> separated(Text text, char separator = ',') {
  std::vector<Text> entries;
  for (std::size_t begin = 0; begin <= text.size(); begin += entries.back().size() + 1)
    entries.push_back(text.substr(begin, text.find(separator, begin) - begin));
  return entries;
}

std::vector<double> parseNumbers(Text text) {
  std::vector<double> numbers;
  for (const Text entry : separated(text)) numbers.push_back(parseReal(entry, Sign::any));
  return numbers;
}

struct Formatter {
  const ValueType& type;

  std::string operator()(Unset /*unset*/) const {
    return std::string(type.takesAuto ? automatic : "");
  }
  std::string operator()(bool on) const { return on ? "on" : "off"; }
  std::string operator()(std::int64_t whole) const { return fmt::to_string(whole); }
  std::string operator()(const Measure& measure) const { return measure.text(); }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(const UnitSystem& units) const { return nameOf(units); }
  std::string operator()(PictureSize s) const { return fmt::format("{}x{}", s.width, s.height); }
  std::string operator()(ValueRange r) const { return fmt::format("{},{}", r.low, r.high); }
  std::string operator()(const Schedule& /*schedule*/) const { return {}; }

  std::string operator()(const Keyframes& keyframes) const {
    std::vector<std::string> lines;
    for (const KeyframeValue& each : valuesOf(keyframes)) lines.push_back(each.text());
    return lines.empty() ? std::string(notUsed) : fmt::to_string(fmt::join(lines, "\n"));
  }

  std::string operator()(const TypeLengths& lengths) const {
    std::vector<std::string> entries;
    entries.reserve(lengths.size());
    for (const auto& [each, length] : lengths)
      entries.push_back(nameOfType(each) + '=' + length.text());
    return entries.empty() ? std::string(notUsed) : fmt::to_string(fmt::join(entries, ","));
  }

  std::string operator()(const FollowedBody& body) const {
    if (body.id) return formatId(*body.id);
    return body.name.empty() ? std::string(notUsed) : body.name;
  }

  std::string operator()(const CameraPlace& place) const {
    std::string text = fmt::format("{:.6g},{:.6g}", place.azimuth, place.elevation);
    if (!place.distance) return text;
    text += fmt::format(",{:.6g}", *place.distance);
    if (!place.target) return text;
    // To a millionth of the distance, however far the scene is from the origin.
    const double unit = std::pow(10.0, std::floor(std::log10(*place.distance)) - 6);
    for (const double value : {place.target->x, place.target->y, place.target->z}) {
      const double rounded = unit * std::round(value / unit) + 0.0;
      // At the ends of a double's range, rounding overflows.
      text +=
          std::abs(rounded) < 1e308 ? fmt::format(",{:.15g}", rounded) : fmt::format(",{}", value);
    }
    return text;
  }
};

}  // namespace

std::string format(const Value& value, const ValueType& type) {
  return std::visit(Formatter{type}, value);
}

double parseReal(Text text, Sign sign) {
  const std::optional<double> value = toNumber<double>(text);
  if (!value || !std::isfinite(*value)) refuse(text, "a number, such as 0.25 or 1e-3");
  requireSign(*value, sign, text);
  return *value;
}

std::size_t parseChoice(Text text, std::span<const Variant> values) {
  const auto found = std::ranges::find(values, text, &Variant::name);
  if (found == values.end()) refuse(text, "one of " + listNames(values));
  return found - values.begin();
}

std::filesystem::path parseOutputName(Text text, Text extensions) {
  const std::vector<Text> allowed = separated(extensions);
  const std::filesystem::path extension = std::filesystem::path(text).extension();
  for (const Text each : allowed) {
    if (strcasecmp(extension.c_str(), std::string(each).c_str()) == 0) return text;
  }
  refuse(text, fmt::format("a name that ends in {}", fmt::join(allowed, " or ")));
}

std::string nameOfType(int type) {
  return type < std::ssize(typeNames) ? std::string(typeNames.at(type)) : std::to_string(type);
}

std::string formatTypeLengths(const std::map<int, double>& lengths) {
  TypeLengths measures;
  for (const auto& [type, length] : lengths) measures[type] = {length};
  return format(measures, {});
}

namespace parser {

// A scene file's booleans arrive as words too.
Value onOff(Text text, const ValueType& /*type*/) {
  constexpr std::array<Variant, 2> positions{{{"off", {}}, {"on", {}}}};
  return text == "true" || (text != "false" && parseChoice(text, positions) == 1);
}

Value whole(Text text, const ValueType& type) {
  if (type.takesAuto && text == automatic) return Unset{};
  return parseWhole(text, type.least, type.most);
}

Value wholeChoice(Text text, const ValueType& type) {
  parseChoice(text, type.values);
  return parseWhole(text, 0);
}

Value real(Text text, const ValueType& type) {
  const Measure measure =
      type.dimension ? parseMeasure(text, *type.dimension) : Measure{parseReal(text, Sign::any)};
  requireSign(measure.number, type.sign, text);
  if (type.most != INT64_MAX && (measure.number < static_cast<double>(type.least) ||
                                 measure.number > static_cast<double>(type.most)))
    refuse(text, fmt::format("from {} to {}", type.least, type.most));
  return measure;
}

Value choice(Text text, const ValueType& type) {
  parseChoice(text, type.values);
  return std::string(text);
}

Value anyText(Text text, const ValueType& /*type*/) { return std::string(text); }

Value fileName(Text text, const ValueType& type) {
  return parseOutputName(text, type.extensions).string();
}

Value unitSystem(Text text, const ValueType& /*type*/) { return parseUnitSystem(text); }

Value typeLengths(Text text, const ValueType& type) {
  TypeLengths lengths;
  if (text == notUsed) return lengths;
  for (const Text entry : separated(text)) {
    const Text name = entry.substr(0, entry.find('='));
    const auto* named = std::ranges::find(typeNames, name);
    const int number = named != typeNames.end() ? static_cast<int>(named - typeNames.begin())
                                                : toNumber<int>(name).value_or(-1);
    if (number < 0 || number > INT8_MAX || name == entry) {
      refuse(text, fmt::format("like halo=1,disk=0.4, where a type is its number or one of {}",
                               fmt::join(typeNames, ", ")));
    }
    lengths[number] = std::get<Measure>(real(entry.substr(name.size() + 1), type));
  }
  return lengths;
}

Value pictureSize(Text text, const ValueType& type) {
  constexpr int smallest = 16;
  constexpr int largest = 8192;
  if (type.takesAuto && text == automatic) return Unset{};
  const std::size_t cross = text.find_first_of("xX");
  const int width = toNumber<int>(text.substr(0, cross)).value_or(0);
  const int height = cross == Text::npos ? 0 : toNumber<int>(text.substr(cross + 1)).value_or(0);
  if (std::min(width, height) >= smallest && std::max(width, height) <= largest)
    return PictureSize{width, height};
  refuse(text, fmt::format("like 1280x720, with sides from {} to {}", smallest, largest));
}

Value range(Text text, const ValueType& /*type*/) {
  if (text == automatic) return Unset{};
  if (separated(text).size() == 2) {
    const std::vector<double> ends = parseNumbers(text);
    if (0 <= ends[0] && ends[0] < ends[1]) return ValueRange{ends[0], ends[1]};
  }
  refuse(text, "auto or LOW,HIGH, rising from 0 or more");
}

Value camera(Text text, const ValueType& /*type*/) {
  if (text == automatic) return Unset{};
  const std::size_t count = separated(text).size();
  if (count != 2 && count != 3 && count != 6)
    refuse(text, "auto or AZIMUTH,ELEVATION[,DISTANCE[,X,Y,Z]]");
  const std::vector<double> numbers = parseNumbers(text);
  CameraPlace place{numbers[0], numbers[1]};
  if (std::abs(place.elevation) > 90)
    throw InputError(fmt::format("needs an elevation from -90 to 90, not {}", place.elevation));
  if (count > 2 && numbers[2] <= 0)
    throw InputError(fmt::format("needs a distance above 0, not {}", numbers[2]));
  if (count > 2) place.distance = numbers[2];
  if (count > 3) place.target = Vec3d{numbers[3], numbers[4], numbers[5]};
  return place;
}

Value followedBody(Text text, const ValueType& /*type*/) {
  if (text == notUsed) return FollowedBody{};
  if (text.find_first_not_of("+-0123456789") != Text::npos)
    return FollowedBody{.name = std::string(text)};
  // Ids from 2^63 on wrap: see body_id.hpp.
  if (const auto id = toNumber<std::uint64_t>(text))
    return FollowedBody{static_cast<std::int64_t>(*id)};
  if (const auto id = toNumber<std::int64_t>(text)) return FollowedBody{id};
  refuse(text, "a body's id or name");
}

Value scheduledChange(Text text, const ValueType& /*type*/) {
  const std::size_t colon = text.find(':');
  const std::size_t equals = text.find('=', colon);
  if (equals == Text::npos) refuse(text, "like 100:kernel=tiled");
  const std::int64_t step = parseWhole(text.substr(0, colon), 0);
  const Text name = text.substr(colon + 1, equals - colon - 1);
  const Text value = text.substr(equals + 1);
  try {
    if (findEvent(name) != nullptr) return Schedule({{step, eventOf(name, value)}});
    const Effect effect = optionNamed(name).effect;
    if ((effect != Effect::live && effect != Effect::view) || name == "keyframe")
      throw InputError(fmt::format("{} cannot change during a run", name));
    return Schedule({{step, {name, value}}});
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", text, error.what()));
  }
}

Value keyframes(Text text, const ValueType& type) {
  if (text == notUsed) return Keyframes();
  std::vector<KeyframeValue> values;
  for (const Text line : separated(text, '\n')) {
    const std::size_t colon = line.find(':');
    const std::size_t equals = line.find('=', colon);
    if (equals == Text::npos) refuse(line, "like 2.5:camera=30,20, or none");
    const Text name = line.substr(colon + 1, equals - colon - 1);
    try {
      if (optionNamed(name).effect != Effect::view || name == "keyframe") {
        throw InputError(
            fmt::format("{} is not one of the options of the picture that a keyframe can hold; "
                        "`at` changes the others",
                        name));
      }
      values.push_back(
          {std::get<Measure>(real(line.substr(0, colon), type)), {name, line.substr(equals + 1)}});
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", line, error.what()));
    }
  }
  return keyframesOf(std::move(values));
}

Value rivalOptions(Text text, const ValueType& /*type*/) {
  rivalOptionsIn(text);
  return std::string(text);
}

Value oneLine(Text text, const ValueType& /*type*/) {
  if (text.find_first_of("\r\n") != Text::npos) throw InputError("must be one line");
  return std::string(text);
}

Value inlineTable(Text text, const ValueType& /*type*/) {
  if (!text.starts_with('{') || text.find('}') == Text::npos)
    refuse(text, "a table in braces, such as { body = 3 }");
  return std::string(text);
}

}  // namespace parser

std::vector<Assignment> rivalOptionsIn(Text text) {
  std::vector<Assignment> changes;
  if (text == notUsed) return changes;
  for (Text entry : separated(text)) {
    entry.remove_prefix(std::min(entry.find_first_not_of(' '), entry.size()));
    const std::size_t equals = entry.find('=');
    if (equals == Text::npos) refuse(text, "like kernel=tree,theta=0.8, or none");
    try {
      const Assignment& change =
          changes.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
      const bool differs = change.option->steers() || change.name() == "threads";
      if (!differs || change.name() == "units")
        throw InputError(fmt::format("{} cannot differ between the two sides", change.name()));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", entry, error.what()));
    }
  }
  return changes;
}

}  // namespace lockstep
