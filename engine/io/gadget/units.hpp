// What the numbers of a Gadget snapshot mean.
#pragma once

#include "engine/io/gadget/gadget.hpp"

namespace lockstep {

// For a file that has just been read. It settles the units, which are the file's, or else the
// user's, or else the only usual ones that fit; and it makes a cosmological snapshot physical.
void settleGadgetUnits(InputFile& file, const GadgetHeader& header, const ReadHints& hints);

}  // namespace lockstep
