// Fills in the parts of a RigidSystem that follow from its scene, at loading and after an edit.
#pragma once

#include <map>

#include "sim/core/arena.hpp"
#include "sim/step/rigid/gauges.hpp"

namespace lockstep {

template <class Real, class Executor>
class RigidTables {
 public:
  // The new arrays go into `arena`.
  RigidTables(Executor& executor, Arena<Executor>& arena, RigidSystem<Real>& system)
      : executor_(executor), arena_(arena), system_(system) {}

  // The geometry of meshes and compounds, which no edit in place changes. It must come first.
  void describeGeometry(const SceneData& scene, std::vector<MeshView>& meshOfWall) {
    const auto keep = [&](const auto& values) { return constant(values); };
    std::map<const TriangleMesh*, MeshView> views;
    for (const Wall& wall : scene.walls) {
      const auto [entry, isNew] = views.try_emplace(wall.mesh.get());
      if (isNew && wall.mesh) {
        entry->second = {keep(wall.mesh->vertices()), keep(wall.mesh->triangles()),
                         keep(wall.mesh->nodes())};
        system_.hasMeshes = true;
      }
      meshOfWall.push_back(entry->second);
    }
    system_.hasCompounds = !scene.compounds.empty();
    if (system_.hasCompounds || system_.hasMeshes)
      system_.compounds = CompoundArrays<Real>(scene.compounds).tables(keep);
    if (system_.hasMeshes)
      system_.exactCompounds = CompoundArrays<double>(scene.compounds).tables(keep);
  }

  // `origin` is a point among the bodies, from which the tree of walls measures.
  void describe(const SceneData& scene, const std::vector<MeshView>& meshOfWall, Vec3d origin) {
    system_.field = scene.field;
    describeBodies(scene);
    describeWalls(scene, meshOfWall);
    planWallTree(scene, origin);
    describeMaterials(scene);
    describeJoints(scene);
    system_.outlets = constant(scene.outlets);
    system_.outletCount = static_cast<int>(scene.outlets.size());
    system_.gauges.count = static_cast<int>(scene.gauges.size());
    system_.gauges.definitions = constant(scene.gauges);
    arena_.allocate(scene.gauges.size() * gaugeRowsFor(scene.count(), system_.gauges.count),
                    system_.gauges.rows);
    // The next step corrects the solver's error at a persistent contact, but not at a bounce.
    system_.problem.roughResidual = SolverLimits::farFromSolved / (system_.bounces ? 1000 : 1);
    arena_.allocate(system_.onlySpheres && !system_.hasMeshes ? 0 : scene.count(),
                    system_.orientations);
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
    // The solver's form for spheres has no joints' blocks.
    const bool isotropic = traits.onlySpheres && (scene.joints.empty() || s.coupled == 0);
    arena_.allocate(isotropic ? 0 : scene.count(), s.delassus.inverseInertia);
    s.problem.colors.count = colorCount;
    s.problem.colors.layers = traits.onlySpheres ? 1 : largestPatch;
    const int tiles = divideRoundingUp(scene.count(), itemsPerTile<BodyVelocity<Real>>);
    s.problem.colors.tiles = Executor::gainsFromTiles(tiles) ? tiles : 0;
    arena_.allocate(s.problem.colors.groups() + 1, s.problem.colors.start);
  }

  void describeWalls(const SceneData& scene, const std::vector<MeshView>& meshOfWall) {
    std::vector<WallState<Real>> walls;
    for (const Wall& wall : scene.walls) {
      std::vector<ProfilePoint<Real>> profile;
      double reach = wall.kind == WallKind::mesh ? wall.scale : 0;
      for (const auto [radius, height] : wall.profile) {
        profile.push_back({static_cast<Real>(radius), static_cast<Real>(height)});
        reach = std::max(reach, std::hypot(radius, height));
      }
      walls.push_back({wall.kind, wall.material, wall.motion, wall.until, wall.point, wall.axis,
                       wall.orientation, constant(profile), static_cast<int>(profile.size()),
                       static_cast<Real>(wall.thickness), reach, meshOfWall[walls.size()]});
      if (wall.kind == WallKind::vessel) system_.onlySpheres = false;
    }
    system_.wallCount = static_cast<int>(walls.size());
    walls.push_back({.homeKind = WallKind::anchor});
    system_.walls = constant(walls);
  }

  void describeJoints(const SceneData& scene) {
    JointTable<Real>& joints = system_.joints;
    std::vector<int> firstPoint;
    std::map<std::int64_t, double> apart;
    joints.points = 0;
    for (const JointDefinition& joint : scene.joints) {
      firstPoint.push_back(std::exchange(joints.points, joints.points + pointsOf(joint)));
      if (joint.collides || joint.base == theWorld) continue;
      double& until = apart[joints.keyOf(joint.body, joint.base)];
      until = std::max(until, joint.until);
    }
    joints.count = static_cast<int>(scene.joints.size());
    joints.definitions = constant(scene.joints);
    joints.firstPoint = constant(firstPoint);
    arena_.allocate(joints.count, joints.atMidpoint, joints.entries);
    arena_.allocate(joints.points, joints.contactOfPoint);
    arena_.allocate(2 * system_.coupled * joints.points, joints.blocks, joints.corrections);

    std::vector<std::int64_t> keys;
    std::vector<double> untils;
    for (const auto& [key, until] : apart) {
      keys.push_back(key);
      untils.push_back(until);
    }
    joints.apartCount = static_cast<int>(keys.size());
    joints.apartKeys = constant(keys);
    joints.apartUntil = constant(untils);
    if (!keys.empty()) system_.onlySpheres = false;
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
                           static_cast<Real>(surface.restitution),
                           static_cast<Real>(surface.rolling), static_cast<Real>(surface.spinning)};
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
