#include "sim/core/body_edit.hpp"

#include <algorithm>

namespace lockstep {
namespace {

template <class T>
void removeRows(std::vector<T>& rows, const Renumbering& renumbering) {
  if (rows.empty()) return;
  for (int gap = 0; gap < renumbering.removedCount; ++gap) {
    const int first = renumbering.removed[gap] + 1;
    const int end =
        gap + 1 < renumbering.removedCount ? renumbering.removed[gap + 1] : renumbering.countBefore;
    std::move(rows.begin() + first, rows.begin() + end, rows.begin() + (first - gap - 1));
  }
  rows.resize(renumbering.kept());
}

void applyChange(const BodyChange& change, World& world) {
  Body& body = world.bodies.at(change.body);
  body.mass = change.mass.value_or(body.mass);
  body.position = change.position.value_or(body.position);
  body.velocity = change.velocity.value_or(body.velocity);
  if (!world.isRigid()) return;
  RigidBody& rigidBody = world.rigidBodies[change.body];
  rigidBody.angularVelocity = change.angularVelocity.value_or(rigidBody.angularVelocity);
  rigidBody.orientation = change.orientation.value_or(rigidBody.orientation);
}

// The digits that were kept beside a value do not belong to a new one.
void dropRemainders(const std::vector<BodyChange>& changes, World& world) {
  AdaptiveMemory& adaptive = world.adaptive;
  std::map<int, RestFrame::Remainder*> ofBody;
  if (world.frame) {
    for (RestFrame::Remainder& each : world.frame->remainders) ofBody[each.body] = &each;
  }
  for (const BodyChange& change : changes) {
    if (change.position && !adaptive.positionRemainders.empty())
      adaptive.positionRemainders[change.body] = {};
    if (change.velocity && !adaptive.velocityRemainders.empty())
      adaptive.velocityRemainders[change.body] = {};
    const auto kept = ofBody.find(change.body);
    if (change.position && kept != ofBody.end()) kept->second->position = {};
    if (change.velocity && kept != ofBody.end()) kept->second->velocity = {};
  }
}

// Removes the rows whose body is gone.
template <class T>
void renumberBodies(std::vector<T>& rows, const Renumbering& renumbering) {
  for (T& row : rows) row.body = renumbering.placeOf(row.body);
  std::erase_if(rows, [](const T& row) { return row.body < 0; });
}

void renumberContacts(World& world, const Renumbering& renumbering) {
  std::vector<int> ropesBefore;  // that are removed, for each wall
  int gone = 0;
  for (const Wall& wall : world.walls) {
    ropesBefore.push_back(gone);
    if (wall.kind == WallKind::rope && renumbering.placeOf(wall.body) < 0) ++gone;
  }
  renumberBodies(world.contacts, renumbering);
  for (CachedContact& contact : world.contacts) {
    const int wall = contact.partner - renumbering.countBefore;
    contact.partner = renumbering.placeOf(contact.partner) - (wall >= 0 ? ropesBefore[wall] : 0);
  }
  std::erase_if(world.contacts, [](const CachedContact& contact) { return contact.partner < 0; });
}

void removeBodies(World& world, const Renumbering& renumbering) {
  removeRows(world.bodies, renumbering);
  removeRows(world.rigidBodies, renumbering);
  removeRows(world.adaptive.positionRemainders, renumbering);
  removeRows(world.adaptive.velocityRemainders, renumbering);
  if (world.frame) renumberBodies(world.frame->remainders, renumbering);
  renumber(world.kinematicBodies, renumbering);
  renumber(world.walls, renumbering);
  std::map<int, std::string> names;
  for (auto& [body, name] : world.names) {
    if (const int place = renumbering.placeOf(body); place >= 0) names[place] = std::move(name);
  }
  world.names = std::move(names);
}

void addBodies(const BodyEdit& edit, World& world) {
  const bool rigid = world.isRigid() || !world.isIsolated() ||
                     std::ranges::any_of(edit.added, [](const NewBody& each) {
                       return !each.rigidBody.shape.isPoint();
                     });
  if (rigid) {
    world.rigidBodies.resize(world.bodies.size());
    world.frame.reset();
    world.adaptive = {};
  }
  for (const auto& [body, rigidBody, name] : edit.added) {
    if (!name.empty()) world.names[world.count()] = name;
    world.bodies.push_back(body);
    if (rigid) world.rigidBodies.push_back(rigidBody);
  }
  for (std::vector<Vec3d>* each :
       {&world.adaptive.positionRemainders, &world.adaptive.velocityRemainders}) {
    if (!each->empty()) each->resize(world.bodies.size());
  }
}

}  // namespace

bool BodyEdit::changesScene() const {
  return !removed.empty() || !added.empty() || !addedMaterials.empty() ||
         std::ranges::any_of(changes, [](const BodyChange& each) { return each.mass.has_value(); });
}

bool BodyEdit::changesGravity() const {
  return changesScene() || std::ranges::any_of(changes, [](const BodyChange& each) {
           return each.position.has_value();
         });
}

void renumber(std::vector<KinematicBody>& kinematicBodies, const Renumbering& renumbering) {
  renumberBodies(kinematicBodies, renumbering);
}

void renumber(std::vector<Wall>& walls, const Renumbering& renumbering) {
  for (Wall& wall : walls) {
    if (wall.kind == WallKind::rope) wall.body = renumbering.placeOf(wall.body);
  }
  std::erase_if(walls,
                [](const Wall& wall) { return wall.kind == WallKind::rope && wall.body < 0; });
}

void applyEdit(const BodyEdit& edit, World& world) {
  const Renumbering renumbering = edit.renumbering(world.count());
  for (const BodyChange& change : edit.changes) applyChange(change, world);
  dropRemainders(edit.changes, world);
  if (!edit.removed.empty() || !edit.added.empty()) renumberContacts(world, renumbering);
  if (!edit.removed.empty()) removeBodies(world, renumbering);
  if (!edit.added.empty()) addBodies(edit, world);
  if (!edit.addedMaterials.empty()) {
    world.materials.resize(world.materialCount());
    world.materials.insert(world.materials.end(), edit.addedMaterials.begin(),
                           edit.addedMaterials.end());
  }
}

}  // namespace lockstep
