// A scene together with its state, on the host and in double. Files, generators and back ends
// exchange this. A back end holds the two apart: see scene_data.hpp and state_view.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/core/external_potential.hpp"
#include "sim/core/geometry/compound.hpp"
#include "sim/core/geometry/periodic.hpp"
#include "sim/core/ledger.hpp"
#include "sim/core/machinery/gauge.hpp"
#include "sim/core/machinery/joint.hpp"
#include "sim/core/machinery/portal.hpp"
#include "sim/core/rest_frame.hpp"
#include "sim/core/rigid.hpp"

namespace lockstep {

inline constexpr int maxBodies = 1 << 27;

// A back end's arrays have room for this many bodies, so that some can be added in place.
inline int capacityFor(int bodies) { return bodies + std::min(bodies / 16 + 64, 1 << 14); }

enum class Component : std::uint8_t { star, bulge, dark, gas, solid, sun, planet };

struct Body {
  std::int64_t id = 0;
  double mass = 0;
  Vec3d position{};
  Vec3d velocity{};
  Vec3d acceleration{};  // from mutual gravity; a result, never an input
  Component component = Component::star;
  std::uint8_t system = 0;  // which galaxy, say
  std::int8_t type = -1;    // Gadget's particle type, if a file or a generator gave one
  float step = 0;           // what `hermite` or `block` last wanted for it, or 0
  double softening = -1;    // Plummer-equivalent; negative if the body brings none
  double radius = 0;        // of a point mass, for mergers

  [[nodiscard]] bool bringsSoftening() const { return softening >= 0; }
  [[nodiscard]] bool hasRadius() const { return radius > 0; }
};

// The `system` of what an edit has added by hand, which is drawn in another colour.
inline constexpr std::uint8_t addedSystem = UINT8_MAX;

// 0 gas, 1 halo, 2 disk, 3 bulge, 4 stars, 5 anything else.
int typeOf(const Body& body);

// What the adaptive integrator carries from one step to the next.
struct AdaptiveMemory {
  // For each body, or none: what rounding has left out of the doubles that the body holds.
  std::vector<Vec3d> positionRemainders;
  std::vector<Vec3d> velocityRemainders;
};

// What `wisdom-holman` carries from one step to the next: see sim/planets/planet_map.hpp.
struct MappingMemory {
  struct Law {
    double gravitationalConstant = 0;
    double speedOfLight = 0;
    bool merges = false;

    bool operator==(const Law&) const = default;
  };
  // The sun's has the barycentre.
  struct Mapped {
    Vec3d position{};
    Vec3d velocity{};
    double reach = 0;
  };
  static constexpr int mostHalvings = 24;

  Law law;
  double dt = 0;
  int halvings = 0;
  std::vector<Mapped> bodies;  // one for each, or none
};

// How a back end is cutting dt into inner steps: see sim/integrate/inner_steps.hpp.
struct Subdivision {
  static constexpr int mostHalvings = 24;

  int halvings = 0;
  int untilReview = 0;
  double excess = 0;  // the largest since the last review
};

// These two take a World or a SceneData.
bool hasNoSurroundings(const auto& scene) {
  return scene.walls.empty() && scene.kinematicBodies.empty() && scene.field == Vec3d{} &&
         !scene.periodic.repeats() &&
         std::ranges::none_of(scene.joints,
                              [](const JointDefinition& each) { return each.base == theWorld; });
}
bool hasTurningFriction(const auto& scene) {
  const auto resists = [](const auto& each) { return each.surface.resistsTurning(); };
  return std::ranges::any_of(scene.materials, resists) ||
         std::ranges::any_of(scene.materialPairs, resists);
}

struct World {
  double time = 0;
  std::vector<Body> bodies;
  std::map<int, std::string> names;  // of those that have one, by their place in that list
  std::vector<ExternalPotential> potentials;
  AdaptiveMemory adaptive;
  MappingMemory mapping;
  Subdivision subdivision;
  // The unit of length that a back end last computed in, or 0. Another could round differently.
  double computingLength = 0;
  std::optional<RestFrame> frame;  // likewise the frame, if one has

  // One for each body, or none when all are point masses. A point mass among solids has a shape of
  // no size. The rest needs solids.
  std::vector<RigidBody> rigidBodies;
  std::vector<KinematicBody> kinematicBodies;
  Compounds compounds;
  std::vector<Wall> walls;
  std::vector<Joint> joints;
  PeriodicBox periodic;
  std::vector<Inlet> inlets;
  std::vector<Outlet> outlets;
  std::vector<Gauge> gauges;
  std::vector<Material> materials;  // the first is the default; with none, Material{} is
  std::vector<MaterialPair> materialPairs;
  std::vector<CachedContact> contacts;  // ordered by body, then partner
  ContactMemory contactMemory;
  Ledger ledger;
  Vec3d field{};  // uniform acceleration
  double motionTime =
      0;  // as the steps have summed it, for the prescribed motions and the potentials

  [[nodiscard]] int count() const { return static_cast<int>(bodies.size()); }
  [[nodiscard]] bool isRigid() const { return !rigidBodies.empty(); }
  // Also true while it has no bodies, before an inlet opens or after an outlet.
  [[nodiscard]] bool isOfSolids() const {
    return bodies.empty() ? !(isIsolated() && inlets.empty() && outlets.empty()) : isRigid();
  }
  [[nodiscard]] bool isIsolated() const { return hasNoSurroundings(*this); }
  [[nodiscard]] ExternalField externalField() const {
    return {potentials.data(), static_cast<int>(potentials.size())};
  }
  // Takes a body, or theWorld.
  [[nodiscard]] bool canMove(int body) const {
    return body != theWorld &&
           !std::ranges::binary_search(kinematicBodies, body, {}, &KinematicBody::body);
  }

  // Empty if it has none.
  [[nodiscard]] std::string nameOf(int body) const {
    const auto named = names.find(body);
    return named != names.end() ? named->second : "";
  }
  [[nodiscard]] int materialCount() const {
    return materials.empty() ? 1 : static_cast<int>(materials.size());
  }
  [[nodiscard]] Material material(int index) const {
    return materials.empty() ? Material{} : materials.at(index);
  }

  // Appends a body whose id is its place in the list.
  void add(Body body) {
    body.id = count();
    bodies.push_back(body);
  }
  void add(Body body, const RigidBody& rigidBody) {
    body.component = Component::solid;
    add(body);
    rigidBodies.push_back(rigidBody);
  }
};

// Of a copy of it, and of one without its bodies and contacts.
std::size_t bytesOf(const World& world);
std::size_t bytesOfSurroundings(const World& world);

double totalMass(const World& world);
Vec3d centerOfMass(const World& world);
double kineticEnergy(const World& world);

// How two materials meet.
Surface<double> surfaceBetween(const World& world, int first, int second);
// The joint that holds a body's centre within a length of an anchor among the walls.
Joint ropeOf(const World& world, int anchor, int body, double length);
// A joint's two frames in the world: that on its body, and that on its base.
std::pair<JointFrame, JointFrame> framesOf(const Joint& joint, const World& world);
// The largest error of a joint that holds, as a fraction of its smaller body's inner radius.
double largestJointError(const World& world);

// Calls visit(body, solid) for each solid that is not fixed.
template <class Visit>
void forEachFreeRigidBody(const World& world, Visit visit) {
  auto fixed = world.kinematicBodies.begin();
  for (int i = 0; i < std::ssize(world.rigidBodies); ++i) {
    if (fixed != world.kinematicBodies.end() && fixed->body == i) {
      ++fixed;
    } else if (!world.rigidBodies[i].shape.isPoint()) {
      visit(world.bodies[i], world.rigidBodies[i]);
    }
  }
}

// Makes the place that a motion has taken a wall to its place before any motion.
void moveHome(Wall& wall, const Displacement& by);

bool hasCuedMotion(const World& world);
// Throws InputError if it has none.
void requireCuedMotion(const World& world);
// Starts the motions that wait for a cue, each from where it has got to. One that is under way goes
// on as it was. Returns how many have started.
int cueMotions(World& world);

// A ball around the median position, or velocity, that holds `fraction` of the bodies. Stragglers
// do not move it.
struct Bulk {
  Vec3d center;
  double radius;
};
Bulk bulkOf(const World& world, double fraction, Vec3d Body::*quantity = &Body::position);

// Two bodies at one point, as `round` sees positions, of which at least one has mass.
std::optional<std::pair<int, int>> findCoincidentBodies(const World& world, Vec3d (*round)(Vec3d));

}  // namespace lockstep
