// Galaxies of a disk, a bulge and a dark halo. The disk has unit mass and scale length, and G = 1.
#include "sim/scene/particles/center.hpp"
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/particles/placement.hpp"
#include "sim/scene/particles/spheroid.hpp"
#include "sim/scene/particles/stellar_disk.hpp"

namespace lockstep {
namespace {

struct GalaxyModel {
  StellarDisk disk;
  Spheroid bulge;
  Spheroid halo;
  double bulgeShare;  // of the bodies
  double haloShare;

  [[nodiscard]] constexpr double mass() const { return 1 + bulge.mass + halo.mass; }
};

// The disk supplies under a third of the gravity on itself and has a high Toomre Q, so no bar
// grows. Most bodies go to the halo, since heavy halo particles would heat and thicken the disk.
constexpr GalaxyModel quietGalaxy{{0.2, 1.6}, {0.25, 0.3, 2.5}, {6, 4, 12}, 0.07, 0.55};
// A cold disk makes thin tidal tails, and a shallow halo lets them travel far.
constexpr GalaxyModel mergingGalaxy{{0.12, 1.3}, {0.3, 0.3, 2}, {4, 3, 7}, 0.1, 0.3};

radial::Table sumOf(const radial::Table& a, const radial::Table& b) {
  return radial::tabulated(static_cast<int>(a.size()), [&](int i) { return a[i] + b[i]; });
}

class GalaxySampler {
 public:
  // The softening is capped at the disk's scale length, beyond which no equilibrium is meaningful.
  GalaxySampler(const GalaxyModel& model, double softening)
      : model_(model),
        softening_(std::min(softening, 1.0)),
        spheroidsDepth_(potentialDepthOf(sumOf(model.bulge.shellMasses(), model.halo.shellMasses()),
                                         softening_)),
        depth_(sumOf(spheroidsDepth_, potentialDepthOf(model.disk.shellMasses(), softening_))) {}

  World draw(int bodies, Random& seeds) const {
    const auto inHalo = static_cast<int>(model_.haloShare * bodies);
    const auto inBulge = static_cast<int>(model_.bulgeShare * bodies);
    World galaxy;
    galaxy.bodies.reserve(bodies);
    const auto add = [&](const auto& sampler, int count, double mass, Component component,
                         std::int8_t type) {
      addDrawn(galaxy, count, seeds, [&](int i, Random& random) {
        // Stratified sampling: one body from each equal share of the mass, which keeps Poisson
        // noise out of the radial profile.
        Body body = sampler.draw((i + random.uniform()) / count, random);
        body.mass = mass / count;
        body.component = component;
        body.type = type;
        return body;
      });
    };
    add(halo_, inHalo, model_.halo.mass, Component::dark, haloType);
    add(disk_, bodies - inHalo - inBulge, 1, Component::star, diskType);
    add(bulge_, inBulge, model_.bulge.mass, Component::bulge, bulgeType);
    moveToCenterOfMassFrame(galaxy);
    return galaxy;
  }

 private:
  GalaxyModel model_;
  double softening_;
  radial::Table spheroidsDepth_;
  radial::Table depth_;  // with the disk's mass averaged over spheres
  SpheroidSampler halo_{model_.halo, depth_};
  SpheroidSampler bulge_{model_.bulge, depth_};
  DiskSampler disk_{model_.disk, spheroidsDepth_, softening_};
};

}  // namespace

World makeDiskGalaxy(int bodies, std::uint64_t seed, double softening) {
  Random seeds(seed);
  return GalaxySampler(quietGalaxy, softening).draw(bodies, seeds);
}

// The orbit is nearly parabolic and prograde for both disks, which gives the longest tidal tails.
World makeGalaxyCollision(int bodies, std::uint64_t seed, double softening) {
  constexpr double separation = 20;
  constexpr double closestApproach = 3.5;
  constexpr double shareOfEscapeSpeed = 0.95;
  const double speed = shareOfEscapeSpeed * std::sqrt(2 * 2 * mergingGalaxy.mass() / separation);
  const double sideways = std::sqrt(closestApproach / separation);
  const Vec3d offset{separation / 2, 0, 0};
  const Vec3d velocity = (speed / 2) * Vec3d{-std::sqrt(1 - sideways * sideways), sideways, 0};

  const GalaxySampler sampler(mergingGalaxy, softening);
  Random seeds(seed);
  World world;
  world.bodies.reserve(bodies);
  for (const int system : {0, 1}) {
    const double side = system == 0 ? -1 : 1;
    addSystem(world, sampler.draw((bodies + 1 - system) / 2, seeds),
              {.offset = side * offset,
               .velocity = side * velocity,
               .tilt = rotationBy(Vec3d{system == 0 ? 0.1 : 0.65, 0, 0})});
  }
  return world;
}

}  // namespace lockstep
