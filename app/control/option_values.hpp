// Reads the text of an option's value. Each function throws an InputError that says what it takes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "app/io/pictures.hpp"
#include "sim/core/unit_system.hpp"

namespace lockstep {

// Also takes a whole number written as 1e6.
std::int64_t parseLong(std::string_view text, std::int64_t least, std::int64_t most = INT64_MAX);
int parseInt(std::string_view text, int least, int most);

enum class Sign { any, notZero, notNegative, positive };
double parseReal(std::string_view text, Sign sign);
// Also with a unit, which is converted to `units`.
double parseReal(std::string_view text, Sign sign, Dimension dimension, const UnitSystem& units);

double parseBetween(std::string_view text, double least, double most);

std::vector<std::string_view> commaSeparated(std::string_view text);

// "halo=1,2=0.4", by the names or numbers of Gadget's particle types, or "none".
std::map<int, double> parseTypeLengths(std::string_view text, const UnitSystem& units);
std::string formatTypeLengths(const std::map<int, double>& lengths);

// The place of `text` among the values.
std::size_t parseChoice(std::string_view text, std::span<const Variant> values);

std::filesystem::path parseOutputName(std::string_view text,
                                      std::initializer_list<std::string_view> extensions);
PictureSize parsePictureSize(std::string_view text);

}  // namespace lockstep
