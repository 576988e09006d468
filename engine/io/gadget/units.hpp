// Determines the units of a Gadget snapshot.
#pragma once

#include "engine/io/gadget/gadget.hpp"

namespace lockstep {

// Call after reading a file. The units are the file's own, or else the user's, or else the one
// common system that fits its bodies. A cosmological snapshot is converted to physical coordinates.
void settleGadgetUnits(InputFile& file, const GadgetHeader& header, const ReadHints& hints);

}  // namespace lockstep
