// Settles which column holds what: by the user's list, by the header, or by the usual order.
#pragma once

#include "engine/io/table/header.hpp"
#include "engine/io/table/outline.hpp"

namespace lockstep {

struct TableColumns {
  Layout layout;
  std::optional<TableLine> header;
  bool areGiven = false;  // by the user
};

// `given` is the value of --columns, or empty. Where the columns are in doubt, it throws an
// InputError that proposes one.
TableColumns chooseColumns(const TableOutline& outline, std::string_view given);

}  // namespace lockstep
