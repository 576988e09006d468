// Decides which column holds what: from the user's list, the header, or the default order.
#pragma once

#include "engine/io/table/header.hpp"
#include "engine/io/table/outline.hpp"

namespace lockstep {

struct TableColumns {
  Layout layout;
  std::optional<TableLine> header;
  bool areGiven = false;  // by the user
};

// `given` is the value of --columns, or empty. If the columns are ambiguous, it throws an
// InputError that suggests a value.
TableColumns chooseColumns(const TableOutline& outline, std::string_view given);

}  // namespace lockstep
