// Finds a table's units: in its header, in a row of units, in ECSV's comments, or in prose.
#pragma once

#include "engine/io/table/run.hpp"

namespace lockstep {

// Whether most of the line's fields are units.
bool isRowOfUnits(const TableLine& line);

// Fills in the columns' missing units from the lines above the first row. Returns the lines that it
// did not use.
std::vector<TableLine> findColumnUnits(std::span<const TableLine> preamble, Layout& layout);

// Converts the bodies to one unit system, and sets the file's units and G. A column's own unit has
// priority, then the run's columns, and then the `remarks`.
void settleTableUnits(InputFile& file, const Layout& layout, const RunColumns& run,
                      std::span<const TableLine> remarks, const ReadHints& hints);

}  // namespace lockstep
