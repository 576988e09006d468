// The units of a table: in its header, in a row of their own, in ECSV's comments or in words.
#pragma once

#include "engine/io/table/run.hpp"

namespace lockstep {

// Whether most of its fields are units.
bool isRowOfUnits(const TableLine& line);

// Gives the columns that have no unit yet those that the lines above the first row give them.
// Returns the lines that were not used for that.
std::vector<TableLine> findColumnUnits(std::span<const TableLine> preamble, Layout& layout);

// Converts the bodies as they were read into one system, and gives the file that and its G. A
// column's own unit wins over the run's columns, and those over the `remarks`.
void settleTableUnits(InputFile& file, const Layout& layout, const RunColumns& run,
                      std::span<const TableLine> remarks, const ReadHints& hints);

}  // namespace lockstep
