// An edit as tasks see it, and what they do to the arrays of the bodies.
#pragma once

#include "sim/core/arena.hpp"
#include "sim/core/scene_data.hpp"
#include "sim/core/units/internal_units.hpp"

namespace lockstep {

// New values for one body, at its place after the edit and in the back end's units.
struct BodyPatch {
  BodyChange change;
  bool isNew = false;
  Shape<double> shape{};  // of a new body
};

struct EditView {
  Renumbering renumbering;
  int firstMoved;
  const BodyPatch* patches;
  int patchCount;
};

// Whether a back end with this scene, these units and room for so many bodies can make the edit.
bool fitsInPlace(const WorldEdit& edit, const SceneData& scene, const Settings& settings,
                 const Units& units, int capacity);

std::vector<BodyPatch> patchesOf(const WorldEdit& edit, int countBefore, const Units& units);

template <class Executor>
EditView uploadEdit(const Executor& executor, const WorldEdit& edit, int countBefore,
                    const Units& units, Arena<Executor>& arena) {
  const std::vector<BodyPatch> patches = patchesOf(edit, countBefore, units);
  Renumbering renumbering = edit.renumbering(countBefore);
  const int firstMoved = renumbering.firstMoved();
  renumbering.removed = arena.keep(executor, edit.removed);
  return {renumbering, firstMoved, arena.keep(executor, patches), static_cast<int>(patches.size())};
}

// Moves the bodies that stay down over the removed ones. Tasks run in any order, so they go by way
// of `spare`, which has room for as many.
template <class Executor, class T>
void closeGaps(Executor& executor, EditView edit, T* array, void* spare) {
  const int first = edit.firstMoved;
  T* const moved = static_cast<T*>(spare);
  executor.forEach(edit.renumbering.countBefore - first, [=] LOCKSTEP_TASK(int i) {
    const int place = edit.renumbering.placeOf(first + i);
    if (place >= 0) moved[place] = array[first + i];
  });
  executor.forEach(edit.renumbering.kept() - first,
                   [=] LOCKSTEP_TASK(int i) { array[first + i] = moved[first + i]; });
}

}  // namespace lockstep
