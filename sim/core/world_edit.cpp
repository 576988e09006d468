#include "sim/core/world_edit.hpp"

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
  const auto fixed =
      std::ranges::lower_bound(world.kinematicBodies, change.body, {}, &KinematicBody::body);
  if (change.position && !world.canMove(change.body)) {
    fixed->homePosition += *change.position - body.position;
    fixed->motion.pivot += *change.position - body.position;
  }
  body.mass = change.mass.value_or(body.mass);
  body.position = change.position.value_or(body.position);
  body.velocity = change.velocity.value_or(body.velocity);
  if (!world.isRigid()) return;
  RigidBody& rigidBody = world.rigidBodies[change.body];
  rigidBody.angularVelocity = change.angularVelocity.value_or(rigidBody.angularVelocity);
  rigidBody.orientation = change.orientation.value_or(rigidBody.orientation);
  rigidBody.material = change.material.value_or(rigidBody.material);
  if (change.growth) rigidBody.shape = rigidBody.shape.scaled(*change.growth);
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

void follow(JointDefinition& joint, const Renumbering& renumbering) {
  joint.body = renumbering.placeOf(joint.body);
  if (joint.base != theWorld) joint.base = renumbering.placeOf(joint.base);
}

void follow(GaugeDefinition& gauge, const Renumbering& renumbering) {
  if (gauge.kind == GaugeKind::body && gauge.target != Gauge::gone)
    gauge.target = renumbering.placeOf(gauge.target);
}

// Erases the rows whose indices are listed, and returns where each row is afterwards.
template <class T>
Renumbering eraseRows(std::vector<T>& rows, const std::vector<int>& gone) {
  const auto count = static_cast<int>(rows.size());
  const auto removed = static_cast<int>(gone.size());
  const Renumbering renumbering{gone.data(), removed, count, count - removed};
  removeRows(rows, renumbering);
  return renumbering;
}

// A rope's anchor goes with its joint, so the walls are renumbered too.
void renumberAttachments(World& world, const Renumbering& renumbering) {
  std::vector<int> jointsGone;
  std::vector<int> wallsGone;
  for (int i = 0; i < std::ssize(world.joints); ++i) {
    if (!losesBody(world.joints[i], renumbering)) continue;
    jointsGone.push_back(i);
    if (world.joints[i].wall >= 0) wallsGone.push_back(world.joints[i].wall);
  }
  std::ranges::sort(wallsGone);
  const Renumbering joints = eraseRows(world.joints, jointsGone);
  const Renumbering walls = eraseRows(world.walls, wallsGone);
  for (Joint& joint : world.joints) {
    follow(joint, renumbering);
    if (joint.wall >= 0) joint.wall = walls.placeOf(joint.wall);
  }
  for (Gauge& gauge : world.gauges) {
    follow(gauge, renumbering);
    if (gauge.target == Gauge::gone) continue;
    if (gauge.kind == GaugeKind::wall) gauge.target = walls.placeOf(gauge.target);
    if (gauge.kind == GaugeKind::joint) gauge.target = joints.placeOf(gauge.target);
  }

  renumberBodies(world.contacts, renumbering);
  for (CachedContact& contact : world.contacts) {
    const int wall = contact.partner - renumbering.countBefore;
    contact.partner = wall >= 0 ? renumbering.countAfter + walls.placeOf(wall)
                                : renumbering.placeOf(contact.partner);
  }
  std::erase_if(world.contacts, [](const CachedContact& contact) { return contact.partner < 0; });
}

void removeBodies(World& world, const Renumbering& renumbering) {
  removeRows(world.bodies, renumbering);
  removeRows(world.rigidBodies, renumbering);
  removeRows(world.adaptive.positionRemainders, renumbering);
  removeRows(world.adaptive.velocityRemainders, renumbering);
  removeRows(world.mapping.bodies, renumbering);
  if (world.frame) renumberBodies(world.frame->remainders, renumbering);
  renumber(world.kinematicBodies, renumbering);
  std::map<int, std::string> names;
  for (auto& [body, name] : world.names) {
    if (const int place = renumbering.placeOf(body); place >= 0) names[place] = std::move(name);
  }
  world.names = std::move(names);
}

void addBodies(const WorldEdit& edit, World& world) {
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
    if (!rigid) continue;
    world.rigidBodies.push_back(rigidBody);
    world.rigidBodies.back().lastSpinUp = {};  // it has had no step
  }
  for (std::vector<Vec3d>* each :
       {&world.adaptive.positionRemainders, &world.adaptive.velocityRemainders}) {
    if (!each->empty()) each->resize(world.bodies.size());
  }
}

}  // namespace

bool WorldEdit::changesScene() const {
  return !removed.empty() || !added.empty() || changesSurroundings() ||
         std::ranges::any_of(changes, [](const BodyChange& each) {
           return each.mass || each.material || each.growth;
         });
}

bool WorldEdit::changesGravity() const {
  return changesScene() || std::ranges::any_of(changes, [](const BodyChange& each) {
           return each.position.has_value();
         });
}

void renumber(std::vector<KinematicBody>& kinematicBodies, const Renumbering& renumbering) {
  renumberBodies(kinematicBodies, renumbering);
}

void renumber(std::vector<JointDefinition>& joints, const Renumbering& renumbering) {
  for (JointDefinition& joint : joints) follow(joint, renumbering);
}

void renumber(std::vector<GaugeDefinition>& gauges, const Renumbering& renumbering) {
  for (GaugeDefinition& gauge : gauges) follow(gauge, renumbering);
}

bool losesBody(const JointDefinition& joint, const Renumbering& renumbering) {
  return renumbering.placeOf(joint.body) < 0 ||
         (joint.base != theWorld && renumbering.placeOf(joint.base) < 0);
}

void removeAbsorbed(const WorldEdit& edit, World& world) {
  removeBodies(world, edit.renumbering(world.count()));
}

void applyEdit(const WorldEdit& edit, World& world) {
  world.mapping = {};
  const Renumbering renumbering = edit.renumbering(world.count());
  for (const BodyChange& change : edit.changes) applyChange(change, world);
  dropRemainders(edit.changes, world);
  if (!edit.removed.empty() || !edit.added.empty()) renumberAttachments(world, renumbering);
  if (!edit.removed.empty()) removeBodies(world, renumbering);
  if (!edit.added.empty()) addBodies(edit, world);
  if (!edit.materials.empty()) world.materials.resize(world.materialCount());
  editSurroundings(edit, world);
}

}  // namespace lockstep
