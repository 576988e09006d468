// Determines the units of a Tipsy file from its companion files.
#pragma once

#include "engine/io/tipsy/info.hpp"

namespace lockstep {

// Call either function after reading the records. This one applies Lockstep's own info file.
void restoreRun(InputFile& file, const TipsyInfo& info);
// Applies a .param file, if there is one, and converts a cosmological snapshot to physical units.
void applyTipsyParameters(InputFile& file, const std::filesystem::path& tipsy);

}  // namespace lockstep
