// Tables whose columns are told by their place in the line, where spaces alone would mislead.
#pragma once

#include "engine/io/table/outline.hpp"

namespace lockstep {

// If every row stands under the header, and some cell of either is blank or has several words,
// this gives the header and the rows tabs between their cells.
void cutAlignedColumns(TableOutline& outline);

}  // namespace lockstep
