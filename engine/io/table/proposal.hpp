// The value of --columns that a refusal offers.
#pragma once

#include "engine/io/table/header.hpp"
#include "engine/io/table/outline.hpp"

namespace lockstep {

// For each of the first `width` columns, whether it has numbers, and no more words than numbers.
std::vector<bool> columnsOfNumbers(const TableOutline& outline, std::size_t width);

// The end of a refusal. `known` has each column as the file names it, if it does.
std::string proposeColumns(const TableOutline& outline, std::vector<Column> known);

}  // namespace lockstep
