// Fixed-width tables, whose columns are identified by position, because splitting at spaces would
// give the wrong cells.
#pragma once

#include "engine/io/table/outline.hpp"

namespace lockstep {

// Rewrites the header and the rows as tab-separated, if every row is aligned under the header and
// some cell is blank or has several words.
void cutAlignedColumns(TableOutline& outline);

}  // namespace lockstep
