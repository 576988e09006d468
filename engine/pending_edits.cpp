#include "engine/pending_edits.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

namespace lockstep {

int PendingEdits::rowOf(int place) const {
  int row = place;
  for (const int removed : others_.removed) row += removed <= row ? 1 : 0;
  return row;
}

void PendingEdits::add(WorldEdit edit, World& world) {
  if (isTooLongFor(edit, world)) applyTo(world);
  if (!edit.materials.empty()) world.materials.resize(world.materialCount());
  editSurroundings(edit, world);
  append(std::move(edit));
}

bool PendingEdits::isTooLongFor(const WorldEdit& edit, const World& world) const {
  const std::size_t named = edit.changes.size() + edit.removed.size();
  return named * others_.removed.size() + others_.changes.size() > world.bodies.size();
}

std::size_t PendingEdits::bytes() const {
  return std::span(additions_.added).size_bytes() + std::span(others_.changes).size_bytes() +
         std::span(others_.removed).size_bytes();
}

void PendingEdits::append(WorldEdit edit) {
  for (BodyChange& change : edit.changes) change.body = rowOf(change.body);
  for (int& body : edit.removed) body = rowOf(body);
  const auto join = [](auto& from, auto& to) { std::ranges::move(from, std::back_inserter(to)); };
  join(edit.added, additions_.added);
  join(edit.changes, others_.changes);
  join(edit.removed, others_.removed);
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
