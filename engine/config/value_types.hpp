// The kinds of value that options take. Each parser throws an InputError that says what it takes.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "engine/config/value.hpp"

namespace lockstep {

enum class Sign { any, notZero, notNegative, positive };

struct ValueType {
  Value (*parse)(std::string_view text, const ValueType& type);
  bool takesAuto = false;
  std::int64_t least = INT64_MIN;  // with `most`, the range of a number, if it has one
  std::int64_t most = INT64_MAX;
  Sign sign = Sign::any;
  std::optional<Dimension> dimension = {};  // of a quantity, which may be given with a unit
  std::span<const Variant> values = {};     // to choose from, if all platforms have the same
  std::optional<Axis> axis = {};            // if each platform has its own
  std::string_view extensions = {};         // of a file, separated by commas
};

// The text that the type's parser reads back as this value. A schedule has one for each change
// instead: see Layer::texts.
std::string format(const Value& value, const ValueType& type);

namespace parser {
Value onOff(std::string_view text, const ValueType& type);
Value whole(std::string_view text, const ValueType& type);
Value wholeChoice(std::string_view text, const ValueType& type);
Value real(std::string_view text, const ValueType& type);
Value choice(std::string_view text, const ValueType& type);
Value anyText(std::string_view text, const ValueType& type);
Value fileName(std::string_view text, const ValueType& type);
Value unitSystem(std::string_view text, const ValueType& type);
// "halo=1,2=0.4", by the names or numbers of Gadget's particle types, or "none".
Value typeLengths(std::string_view text, const ValueType& type);
// "WIDTHxHEIGHT"
Value pictureSize(std::string_view text, const ValueType& type);
// "LOW,HIGH"
Value range(std::string_view text, const ValueType& type);
// "AZIMUTH,ELEVATION", with or without ",DISTANCE" and then ",X,Y,Z".
Value camera(std::string_view text, const ValueType& type);
// "none", an id or a name.
Value followedBody(std::string_view text, const ValueType& type);
// "STEP:OPTION=VALUE"
Value scheduledChange(std::string_view text, const ValueType& type);
// "none", or lines of "TIME:OPTION=VALUE".
Value keyframes(std::string_view text, const ValueType& type);
// "none", or "OPTION=VALUE,OPTION=VALUE".
Value rivalOptions(std::string_view text, const ValueType& type);
Value oneLine(std::string_view text, const ValueType& type);
// A TOML table in braces, which engine/load/edit_reader.cpp reads. Its units may follow it.
Value inlineTable(std::string_view text, const ValueType& type);
}  // namespace parser

// These also serve text that is no option's.
double parseReal(std::string_view text, Sign sign);
// The place of `text` among the values.
std::size_t parseChoice(std::string_view text, std::span<const Variant> values);
std::filesystem::path parseOutputName(std::string_view text, std::string_view extensions);
std::string nameOfType(int type);
std::string formatTypeLengths(const std::map<int, double>& lengths);

}  // namespace lockstep
