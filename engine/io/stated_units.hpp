// The units that a file states for its quantities one by one, and the system that they make.
#pragma once

#include "engine/io/input_file.hpp"

namespace lockstep {

// Each in cgs.
struct StatedUnits {
  std::optional<double> length{};
  std::optional<double> mass{};
  std::optional<double> velocity{};
  std::optional<double> time{};
};

// Gives the file the system that keeps its numbers as they are, and returns it. If it states only
// some units, that is the user's system; with none from the user, its units are unknown. The
// result is not physical where there is nothing to convert to.
UnitSystem adoptUnits(InputFile& file, const StatedUnits& stated, const ReadHints& hints);

// What takes a number in `unit` into `units`. It is 1 if either is lacking.
double factorInto(const UnitSystem& units, Dimension dimension, std::optional<double> unit);

// Nothing for an empty text, or for words such as "code units". Throws an InputError that names
// `subject` if the text is not a unit of that dimension.
std::optional<double> readUnit(std::string_view subject, std::string_view text,
                               Dimension dimension);

}  // namespace lockstep
