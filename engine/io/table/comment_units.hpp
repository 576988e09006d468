// Units that the lines above a table state in words.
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

// Takes "units: pc, Msun, km/s", "units = si" and "masses in kg, x y z in m", but not a mere
// mention, such as "stars within 25 pc". Those that are `known` stay as they are. Throws InputError
// if two lines disagree on another.
CommentUnits readCommentUnits(std::span<const TableLine> lines, const StatedUnits& known);

}  // namespace lockstep
