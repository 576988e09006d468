// Combines the units that a file states for individual quantities into a unit system.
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

// Sets and returns the file's unit system. With complete units, that is the system in which its
// numbers need no conversion. With only some, it is the user's system, or unknown if the user gave
// none. The result is not physical if there is nothing to convert to.
UnitSystem adoptUnits(InputFile& file, const StatedUnits& stated, const ReadHints& hints);

// The factor that converts a number in `unit` to `units`. It is 1 if either is missing.
double factorInto(const UnitSystem& units, Dimension dimension, std::optional<double> unit);

// The unit's size in cgs. Empty for no text, or for words such as "code units". Throws an
// InputError that names `subject` if the text is not a unit of that dimension.
std::optional<double> readUnit(std::string_view subject, std::string_view text,
                               Dimension dimension);

}  // namespace lockstep
