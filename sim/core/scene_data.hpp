// What steps do not change: the bodies' properties, the walls and the materials. A back end keeps
// this on the host and the state in its executor's memory. All its tables are derived from this, at
// loading and after an edit alike. It has a column for each property, so a pass over one is quick.
#pragma once

#include "sim/core/settings.hpp"
#include "sim/core/world_edit.hpp"

namespace lockstep {

struct SceneData {
  // For each body.
  std::vector<std::int64_t> ids;
  std::vector<double> masses;
  std::vector<double> ownSoftenings;
  std::vector<std::int8_t> types;  // as typeOf gives them

  // For each body, in a world of solids. A point mass among them has radii of 0.
  std::vector<double> innerRadii;
  std::vector<double> outerRadii;
  std::vector<ShapeKind> shapeKinds;
  std::vector<int> materialOf;

  std::vector<KinematicBody> kinematicBodies;
  Compounds compounds;
  std::vector<Wall> walls;
  std::vector<JointDefinition> joints;
  PeriodicBox periodic;
  std::vector<Outlet> outlets;
  std::vector<GaugeDefinition> gauges;
  std::vector<Material> materials;  // at least one
  std::vector<MaterialPair> materialPairs;
  Vec3d field{};
  std::vector<ExternalPotential> potentials;

  [[nodiscard]] int count() const { return static_cast<int>(ids.size()); }
  [[nodiscard]] bool isRigid() const { return !innerRadii.empty(); }
  [[nodiscard]] bool isIsolated() const { return hasNoSurroundings(*this); }
  [[nodiscard]] bool resistsTurning() const { return hasTurningFriction(*this); }
  // Whether the solver needs more than a block for each contact: see coupled_delassus.hpp.
  [[nodiscard]] bool needsCouples() const;
};

SceneData sceneDataOf(const World& world);

// Makes `after` the scene as the edit leaves it, and reuses its memory. The edit must not turn a
// world of point masses into one of solids.
void copyEdited(const SceneData& before, const WorldEdit& edit, SceneData& after);

// The sizes that decide what can run, and what `auto` picks.
struct Workload {
  int bodies = 0;
  bool rigid = false;
  int contacts = 0;
  int massless = 0;
  bool ownSofteningsDiffer = false;
  int fixed = 0;
  bool onlyLikeSpheres = true;  // among the solids that can move
  int blocksPerContact = 1;
  std::vector<ForceFunction> forces{};
  bool hasPotentials = false;
};

// With no contacts and no forces.
Workload workloadOf(const SceneData& scene);
inline Workload workloadOf(const World& world) { return workloadOf(sceneDataOf(world)); }

// The heaviest solid that can move over the lightest, or 1.
double massRatioOf(const SceneData& scene);

}  // namespace lockstep
