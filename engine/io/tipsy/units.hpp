// What the numbers of a Tipsy file mean, from the files beside it.
#pragma once

#include "engine/io/tipsy/info.hpp"

namespace lockstep {

// Each is for a file whose records have just been read.
void restoreRun(InputFile& file, const TipsyInfo& info);
// From a .param file, if there is one. A cosmological snapshot is made physical.
void applyTipsyParameters(InputFile& file, const std::filesystem::path& tipsy);

}  // namespace lockstep
