// Suggests a value of --columns, for an error message.
#pragma once

#include "engine/io/table/header.hpp"
#include "engine/io/table/outline.hpp"

namespace lockstep {

// For each of the first `width` columns, whether it has numbers, and no more words than numbers.
std::vector<bool> columnsOfNumbers(const TableOutline& outline, std::size_t width);

// Returns the suggestion that ends an error message. `known` has the columns with whatever names
// the file gives them.
std::string proposeColumns(const TableOutline& outline, std::vector<Column> known);

}  // namespace lockstep
