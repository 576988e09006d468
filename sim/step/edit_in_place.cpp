#include "sim/step/edit_in_place.hpp"

#include <algorithm>

namespace lockstep {

bool fitsInPlace(const WorldEdit& edit, const SceneData& scene, const Settings& settings,
                 const Units& units, int capacity) {
  const Renumbering renumbering = edit.renumbering(scene.count());
  if (!(scene.isRigid() || sharesKicks(settings.integrator)) || renumbering.kept() == 0 ||
      renumbering.countAfter > capacity)
    return false;
  // A user's kernel has to pass a trial at the new size first.
  if (settings.userKernel && edit.changesScene()) return false;
  // The units were chosen for the masses that were loaded, and single precision has little range.
  const auto suitsUnits = [&](double mass) { return mass < 0x1p24 * units.mass; };
  // Point masses were also given a frame, and lose their digits far from its origin.
  const auto suitsFrame = [&](Vec3d position, Vec3d velocity) {
    constexpr double farOut = 256;
    return scene.isRigid() || (length(position) < farOut * units.length &&
                               length(velocity) < farOut * units.velocity());
  };
  const auto suitsScene = [&](const NewBody& each) {
    const Shape<double>& shape = each.rigidBody.shape;
    const bool suitsSingle = shape.innerRadius() > 0x1p-100;
    return suitsUnits(each.body.mass) && suitsFrame(each.body.position, each.body.velocity) &&
           (shape.isPoint() || (scene.isRigid() && suitsSingle));
  };
  // The arrays of joints have no gaps, and those of rolling friction may not exist.
  const auto goes = [&](const auto& each) { return losesBody(each, renumbering); };
  const auto suitsArrays = [&](const std::pair<int, Material>& each) {
    const auto& [index, material] = each;
    const bool resisted =
        index < std::ssize(scene.materials) && scene.materials[index].surface.resistsTurning();
    return material.surface.resistsTurning() ? scene.resistsTurning() : !resisted;
  };
  const auto isNew = [&](const auto& wall) { return wall.first >= std::ssize(scene.walls); };
  const auto suitsBody = [&](const BodyChange& each) {
    const bool movesHome =
        each.position &&
        std::ranges::binary_search(scene.kinematicBodies, each.body, {}, &KinematicBody::body);
    return !each.growth && !movesHome && suitsUnits(each.mass.value_or(0)) &&
           suitsFrame(each.position.value_or(Vec3d{}), each.velocity.value_or(Vec3d{}));
  };
  return std::ranges::all_of(edit.added, suitsScene) && std::ranges::none_of(scene.joints, goes) &&
         std::ranges::all_of(edit.materials, suitsArrays) &&
         std::ranges::none_of(edit.walls, isNew) && std::ranges::all_of(edit.changes, suitsBody);
}

std::vector<BodyPatch> patchesOf(const WorldEdit& edit, int countBefore, const Units& units) {
  const Renumbering renumbering = edit.renumbering(countBefore);
  std::vector<BodyPatch> patches;
  patches.reserve(edit.changes.size() + edit.added.size());
  for (BodyChange change : edit.changes) {
    change.body = renumbering.placeOf(change.body);
    if (change.body >= 0) patches.push_back({change});
  }
  int place = renumbering.kept();
  for (const auto& [body, rigidBody, name] : edit.added) {
    patches.push_back({{place++, body.mass, body.position, body.velocity, rigidBody.angularVelocity,
                        rigidBody.orientation},
                       true,
                       rigidBody.shape});
  }
  for (auto& [change, isNew, shape] : patches) {
    if (change.mass) *change.mass /= units.mass;
    if (change.position) change.position = (1 / units.length) * *change.position;
    if (change.velocity) change.velocity = (1 / units.velocity()) * *change.velocity;
  }
  return patches;
}

}  // namespace lockstep
