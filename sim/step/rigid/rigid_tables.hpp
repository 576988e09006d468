// Fills in the parts of a RigidSystem that follow from its scene, at loading and after an edit.
#pragma once

#include "sim/core/arena.hpp"
#include "sim/step/rigid/system.hpp"

namespace lockstep {

template <class Real, class Executor>
class RigidTables {
 public:
  // The new arrays go into `arena`.
  RigidTables(Executor& executor, Arena<Executor>& arena, RigidSystem<Real>& system)
      : executor_(executor), arena_(arena), system_(system) {}

  // `origin` is a point among the bodies, from which the tree of walls measures.
  void describe(const SceneData& scene, Vec3d origin) {
    describeBodies(scene);
    describeWalls(scene);
    planWallTree(scene, origin);
    describeMaterials(scene);
    // The next step corrects the solver's error at a persistent contact, but not at a bounce.
    system_.problem.roughResidual = SolverLimits::farFromSolved / (system_.bounces ? 1000 : 1);
    arena_.allocate(system_.onlySpheres ? 0 : scene.count(), system_.orientations);
  }

 private:
  template <class T>
  T* constant(const std::vector<T>& values) {
    return arena_.keep(executor_, values);
  }

  void describeBodies(const SceneData& scene) {
    RigidSystem<Real>& s = system_;
    const GridPlan plan = planGrid(scene.outerRadii);
    const SolidTraits traits = traitsOf(scene, plan);
    s.state.count = s.delassus.bodies = scene.count();
    s.traits = constant(traits.ofBody);
    s.onlySpheres = traits.onlySpheres;
    s.thinnest = static_cast<Real>(traits.thinnest);
    s.thickest = static_cast<Real>(traits.thickest);
    s.kinematicBodies = constant(scene.kinematicBodies);
    s.fixedCount = static_cast<int>(scene.kinematicBodies.size());
    s.grid.levels = constant(plan.levels);
    s.grid.cellCount = static_cast<int>(plan.cells);
    arena_.allocate(s.grid.cellCount + 1, s.grid.cellStart);
    arena_.allocate(traits.onlySpheres ? 0 : scene.count(), s.delassus.inverseInertia);
    s.problem.colors.count = colorCount;
    s.problem.colors.layers = traits.onlySpheres ? 1 : largestPatch;
    s.problem.colors.tiles = divideRoundingUp(scene.count(), itemsPerTile<BodyVelocity<Real>>);
    arena_.allocate(s.problem.colors.groups() + 1, s.problem.colors.start);
  }

  void describeWalls(const SceneData& scene) {
    std::vector<WallState<Real>> walls;
    for (const Wall& wall : scene.walls) {
      std::vector<ProfilePoint<Real>> profile;
      double reach = 0;
      for (const auto [radius, height] : wall.profile) {
        profile.push_back({static_cast<Real>(radius), static_cast<Real>(height)});
        reach = std::max(reach, std::hypot(radius, height));
      }
      walls.push_back({wall.kind, wall.material, wall.motion, wall.point, wall.axis,
                       constant(profile), static_cast<int>(profile.size()),
                       static_cast<Real>(wall.thickness), reach, wall.body, wall.length});
      if (wall.kind == WallKind::vessel) system_.onlySpheres = false;
    }
    system_.walls = constant(walls);
    system_.wallCount = static_cast<int>(walls.size());
  }

  void planWallTree(const SceneData& scene, Vec3d origin) {
    WallTree& tree = system_.wallTree;
    tree = {};
    tree.origin = origin;
    tree.count = system_.wallCount;
    if (tree.count < WallTree::fewestWalls) return;
    while (tree.sizeOf(tree.levels) > WallTree::branches) ++tree.levels;
    tree.order = constant(orderForTree(scene.walls));
    arena_.allocate(tree.startOf(tree.levels + 1), tree.nodes);
    system_.onlySpheres = false;
  }

  void describeMaterials(const SceneData& scene) {
    using Table = SurfaceTable<Real>;
    const auto inUse = [&](Surface<double> surface) {
      if (surface.friction > 0) system_.hasFriction = true;
      if (surface.restitution > 0) system_.bounces = true;
      return Surface<Real>{static_cast<Real>(surface.friction),
                           static_cast<Real>(surface.restitution)};
    };
    std::vector<Surface<Real>> ofMaterial;
    ofMaterial.reserve(scene.materials.size());
    system_.hasFriction = system_.bounces = false;
    for (const Material& material : scene.materials) ofMaterial.push_back(inUse(material.surface));
    std::map<std::int64_t, Surface<double>> pairs;
    for (const auto& [first, second, surface] : scene.materialPairs)
      pairs[Table::keyOf(first, second)] = surface;
    std::vector<std::int64_t> keys;
    std::vector<Surface<Real>> ofPair;
    for (const auto& [key, surface] : pairs) {
      keys.push_back(key);
      ofPair.push_back(inUse(surface));
    }
    system_.surfaces = {constant(ofMaterial), static_cast<int>(ofMaterial.size()), constant(keys),
                        constant(ofPair), static_cast<int>(keys.size())};
  }

  Executor& executor_;
  Arena<Executor>& arena_;
  RigidSystem<Real>& system_;
};

}  // namespace lockstep
