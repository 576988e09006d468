// What stands above the rows of a table of orbital elements.
#pragma once

#include "engine/io/table/header.hpp"

namespace lockstep {

// Where the rows start, and how they are laid out.
struct ElementTableTop {
  std::vector<Column> columns;
  char separator;
  std::size_t firstRow;
  std::string_view header{};
};

// Nothing if neither a header nor the user's `given` list of columns names elements.
std::optional<ElementTableTop> topOfElementTable(const std::vector<TableLine>& lines,
                                                 std::string_view given);
// Adds the units and any column of row labels, and moves `firstRow` to the first body.
void completeElementTop(const std::vector<TableLine>& lines, ElementTableTop& top);

}  // namespace lockstep
