// Reads units that are stated in prose in the lines above a table.
#pragma once

#include <span>

#include "engine/io/stated_units.hpp"
#include "engine/io/table/text.hpp"

namespace lockstep {

struct CommentUnits {
  StatedUnits units;
  std::optional<double> gravitationalConstant;  // from "G = 1"
  bool massesAreGm = false;
};

// Accepts "units: pc, Msun, km/s", "units = si" and "masses in kg, x y z in m", but not a passing
// mention such as "stars within 25 pc". Units in `known` are kept. Throws InputError if two lines
// disagree about any other.
CommentUnits readCommentUnits(std::span<const TableLine> lines, const StatedUnits& known);

}  // namespace lockstep
