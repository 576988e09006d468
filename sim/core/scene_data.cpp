#include "sim/core/scene_data.hpp"

#include <utility>

#include "sim/core/parallel.hpp"

namespace lockstep {
namespace {

// Calls visit(column...) with the same column of each scene.
template <class Visit, class... Scenes>
void forEachColumn(bool rigid, Visit visit, Scenes&... scenes) {
  visit(scenes.ids...);
  visit(scenes.masses...);
  visit(scenes.ownSoftenings...);
  visit(scenes.types...);
  if (!rigid) return;
  visit(scenes.innerRadii...);
  visit(scenes.outerRadii...);
  visit(scenes.shapeKinds...);
  visit(scenes.materialOf...);
}

void setRow(SceneData& scene, int row, const Body& body, const RigidBody* rigidBody) {
  scene.ids[row] = body.id;
  scene.masses[row] = body.mass;
  scene.ownSoftenings[row] = body.softening;
  scene.types[row] = static_cast<std::int8_t>(typeOf(body));
  if (rigidBody == nullptr) return;
  scene.innerRadii[row] = rigidBody->shape.innerRadius();
  scene.outerRadii[row] = rigidBody->shape.outerRadius();
  scene.shapeKinds[row] = rigidBody->shape.kind();
  scene.materialOf[row] = rigidBody->material;
}

// Whether a body is a solid that can move.
auto freeSolidsOf(const SceneData& scene) {
  std::vector<bool> fixed(scene.kinematicBodies.empty() ? 0 : scene.count());
  for (const KinematicBody& each : scene.kinematicBodies) fixed[each.body] = true;
  return [&scene, fixed = std::move(fixed)](int body) {
    return scene.innerRadii[body] > 0 && (fixed.empty() || !fixed[body]);
  };
}

}  // namespace

bool SceneData::needsCouples() const {
  return resistsTurning() || !std::ranges::all_of(joints, &JointDefinition::isTether);
}

SceneData sceneDataOf(const World& world) {
  SceneData scene{.kinematicBodies = world.kinematicBodies,
                  .compounds = world.compounds,
                  .walls = world.walls,
                  .joints = {world.joints.begin(), world.joints.end()},
                  .periodic = world.periodic,
                  .outlets = world.outlets,
                  .gauges = {world.gauges.begin(), world.gauges.end()},
                  .materials = world.materials,
                  .materialPairs = world.materialPairs,
                  .field = world.field,
                  .potentials = world.potentials};
  scene.materials.resize(world.materialCount());
  forEachColumn(
      world.isRigid(), [&](auto& column) { column.resize(world.bodies.size()); }, scene);
  forEachIndex(world.count(), [&](int i) {
    setRow(scene, i, world.bodies[i], world.isRigid() ? &world.rigidBodies[i] : nullptr);
  });
  return scene;
}

void copyEdited(const SceneData& before, const WorldEdit& edit, SceneData& after) {
  const Renumbering renumbering = edit.renumbering(before.count());
  const auto resize = [&](auto& to) {
    // With room to spare, so that adding bodies one by one does not reallocate each time.
    if (std::cmp_less(to.capacity(), renumbering.countAfter)) {
      to.clear();
      to.reserve(capacityFor(renumbering.countAfter));
    }
    to.resize(renumbering.countAfter);
  };
  if (after.isRigid() != before.isRigid()) after = {};
  forEachColumn(before.isRigid(), resize, after);
  forEachStretch(before.count(), [&](int first, int end) {
    // The bodies between two that are removed move together.
    auto gone = std::ranges::lower_bound(edit.removed, first);
    for (int body = first; body < end; ++gone) {
      const int stop = gone == edit.removed.end() ? end : std::min(*gone, end);
      const auto copy = [&](const auto& from, auto& to) {
        std::copy(from.begin() + body, from.begin() + stop,
                  to.begin() + (body - (gone - edit.removed.begin())));
      };
      forEachColumn(before.isRigid(), copy, before, after);
      if (stop == end) break;
      body = stop + 1;
    }
  });
  for (const BodyChange& change : edit.changes) {
    const int place = renumbering.placeOf(change.body);
    if (change.mass && place >= 0) after.masses[place] = *change.mass;
    if (change.material && place >= 0) after.materialOf[place] = *change.material;
  }
  int row = renumbering.kept();
  for (const NewBody& each : edit.added)
    setRow(after, row++, each.body, before.isRigid() ? &each.rigidBody : nullptr);

  renumber(after.kinematicBodies = before.kinematicBodies, renumbering);
  renumber(after.joints = before.joints, renumbering);
  renumber(after.gauges = before.gauges, renumbering);
  after.compounds = before.compounds;
  after.walls = before.walls;
  after.periodic = before.periodic;
  after.outlets = before.outlets;
  after.materials = before.materials;
  after.materialPairs = before.materialPairs;
  after.field = before.field;
  after.potentials = before.potentials;
  editSurroundings(edit, after);
}

Workload workloadOf(const SceneData& scene) {
  const int count = scene.count();
  Workload workload{.bodies = count,
                    .rigid = scene.isRigid(),
                    .massless = countWhere(count, [&](int i) { return scene.masses[i] == 0; }),
                    .fixed = static_cast<int>(scene.kinematicBodies.size()),
                    .hasPotentials = !scene.potentials.empty()};
  workload.ownSofteningsDiffer = countWhere(count, [&](int i) {
                                   return scene.ownSoftenings[i] != scene.ownSoftenings.front();
                                 }) > 0;
  if (!scene.isRigid()) return workload;
  workload.blocksPerContact = scene.needsCouples() ? 2 : 1;
  constexpr double likeMasses = 100;
  const auto isFree = freeSolidsOf(scene);
  workload.onlyLikeSpheres = massRatioOf(scene) <= likeMasses && scene.joints.empty() &&
                             countWhere(count, [&](int i) {
                               return scene.shapeKinds[i] != ShapeKind::sphere && isFree(i);
                             }) == 0;
  return workload;
}

double massRatioOf(const SceneData& scene) {
  if (!scene.isRigid()) return 1;
  const auto isFree = freeSolidsOf(scene);
  const auto [lightest, heaviest] =
      positiveRangeOf(scene.count(), [&](int i) { return isFree(i) ? scene.masses[i] : 0; });
  return std::max(1.0, heaviest / lightest);
}

}  // namespace lockstep
