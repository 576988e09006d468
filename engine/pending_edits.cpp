#include "engine/pending_edits.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace lockstep {

int PendingEdits::rowOf(int place) const {
  int row = place;
  for (const int removed : others_.removed) row += removed <= row ? 1 : 0;
  return row;
}

void PendingEdits::add(WorldEdit edit, World& world) {
  // Putting edits off must not cost more than making them.
  const std::size_t named = edit.changes.size() + edit.removed.size();
  if (named * others_.removed.size() + others_.changes.size() > world.bodies.size()) applyTo(world);
  if (!edit.materials.empty()) world.materials.resize(world.materialCount());
  editSurroundings(edit, world);
  for (BodyChange& change : edit.changes) change.body = rowOf(change.body);
  for (int& body : edit.removed) body = rowOf(body);
  const auto append = [](auto& from, auto& to) { std::ranges::move(from, std::back_inserter(to)); };
  append(edit.added, additions_.added);
  append(edit.changes, others_.changes);
  append(edit.removed, others_.removed);
  std::ranges::sort(others_.removed);
}

void PendingEdits::applyTo(World& world) {
  if (!additions_.changesScene() && others_.changes.empty() && others_.removed.empty()) return;
  // The back end has the contacts, and gives them with each download.
  world.contacts.clear();
  applyEdit(std::exchange(additions_, {}), world);
  applyEdit(std::exchange(others_, {}), world);
}

}  // namespace lockstep
