// Options come in layers: the input's, those of scene files on top of it, the command line, and
// each live change. A later layer wins.
#pragma once

#include "app/control/options.hpp"

namespace lockstep {

// In any order within the layer, its quantities are in its `units`, G wins over `units`, and
// `own-softening` and `type-softening` win over `softening`, as `step-tolerance` does over `dt`.
Options layeredOver(Options base, Assignments layer);

// One list that does what `upper` does on top of `lower`. Only `at` comes in it more than once.
Assignments stacked(Assignments lower, const Assignments& upper);

// The options of an input as it stands, in the units that its numbers are in: those that it states,
// or else those that the user says they mean.
Options optionsOfInput(Assignments own, const Assignments& user);

// The user's options over those. Its bodies need converting from the one's scale to the other's.
Options optionsOfRun(const Assignments& own, const Assignments& user);

}  // namespace lockstep
