// Reads the edits of docs/editing.md, such as `remove={ body = 3 }`. The mouse, `at` and a program
// all give them as this text, so a run that is repeated makes the very same ones.
#pragma once

#include "engine/config/options.hpp"
#include "sim/core/world_edit.hpp"

namespace lockstep {

// A solid in the user's hand, which is drawn towards a point before each step.
struct Grip {
  std::int64_t body;  // its id
  Vec3d target;
  double duration;  // in which it would get there at its present speed

  [[nodiscard]] Assignment event() const;
};

struct Release {};
struct Cue {};  // for the motions that wait for one
struct RefreshForces {};
// The next step is shortened, to end at this time.
struct Landing {
  double time;
};

using Happening = std::variant<WorldEdit, Grip, Release, Cue, RefreshForces, Landing>;

// The run that an edit is made in, with no step under way. Only what no step changes is read from
// `world`, since the rest depends on when it was last downloaded.
struct EditedRun {
  const World& world;
  BackendReadout& backend;
  const Options& options;
};

// Each throws an InputError that names the edit.
Happening readEdit(const Assignment& event, const EditedRun& run);
// As far as that can be told at the start of the run.
void requireWellFormedEdit(const Assignment& event, const World& world);

// These two take any change that is well formed. The first is empty for one that no drag makes, and
// the same for all that one drag could have made.
std::string draggedBy(const Assignment& change);
// Whether it is of the materials or the field.
bool changesWholeWorld(const Assignment& change);

// As a scene file has it, with every digit.
std::string vectorText(Vec3d vector);

}  // namespace lockstep
