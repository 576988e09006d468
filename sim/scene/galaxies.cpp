// Two disk galaxies on a prograde, nearly parabolic orbit, which draws out tidal tails.
//
// Each has an exponential disk of unit mass and scale length, inside a bulge and a dark halo with
// Plummer profiles. Speeds come from the enclosed mass, as if all of it were spherical, so a galaxy
// starts near equilibrium but not in it.
#include "sim/scene/center.hpp"
#include "sim/scene/generators.hpp"
#include "sim/scene/random.hpp"

namespace lockstep {
namespace {

struct Spheroid {
  Component component;
  double mass;
  double scale;
  double shareOfBodies;

  // The outermost mass is left out, or it would lie across the other galaxy.
  static constexpr double sampledShare = 0.9;

  [[nodiscard]] double massWithin(double r) const {
    return std::min(mass, mass / sampledShare * std::pow(r / std::hypot(r, scale), 3));
  }
  [[nodiscard]] double relativeDensity(double r) const {
    return std::pow(std::hypot(r, scale), -5);
  }
};

constexpr Spheroid bulge{Component::bulge, 0.4, 0.35, 0.12};
constexpr Spheroid halo{Component::dark, 7, 3.2, 0.28};
constexpr double diskMass = 1;
constexpr double diskEdge = 5.5;
constexpr double diskThickness = 0.06;
constexpr double galaxyMass = diskMass + bulge.mass + halo.mass;

double circularSpeed2(double r) {
  const double inDisk = diskMass * (1 - (1 + r) * std::exp(-r));
  return (inDisk + bulge.massWithin(r) + halo.massWithin(r)) / r;
}

// Jeans's equation for isotropic orbits: ρ σ² = ∫ ρ v_c² d(ln r), from r outwards.
double dispersion(const Spheroid& spheroid, double r) {
  constexpr int intervals = 32;
  const double logStep = std::log(std::max(r, spheroid.scale) * 4 / r) / intervals;
  double pressure = 0;
  for (int i = 0; i < intervals; ++i) {
    const double s = r * std::exp((i + 0.5) * logStep);
    pressure += spheroid.relativeDensity(s) * circularSpeed2(s) * logStep;
  }
  return std::sqrt(pressure / spheroid.relativeDensity(r));
}

Body spheroidBody(const Spheroid& spheroid, double mass, Random& random) {
  const double r = spheroid.scale * random.plummerRadius(Spheroid::sampledShare);
  Vec3d velocity = random.normalVector();
  // The Gaussian's far tail would escape.
  while (length(velocity) > 3) velocity = random.normalVector();
  return {.mass = mass,
          .position = r * random.direction(),
          .velocity = dispersion(spheroid, r) * velocity,
          .component = spheroid.component};
}

Body diskBody(double mass, Random& random) {
  double r = 0;
  do {
    r = -std::log(random.uniform(1e-12) * random.uniform(1e-12));
  } while (r > diskEdge || r < 1e-3);
  const double angle = random.angle();
  const Vec3d outward{std::cos(angle), std::sin(angle), 0};
  const Vec3d up{0, 0, 1};
  const double speed = std::sqrt(circularSpeed2(r));
  // Cool enough to grow spiral arms, and warm enough not to break into clumps.
  const double scatter = 0.2 * std::exp(-r / 2.5);
  const Vec3d noise = scatter * random.normalVector();
  return {.mass = mass,
          .position = r * outward + diskThickness * random.normal() * up,
          .velocity = noise.x * outward + (speed + 0.7 * noise.y) * cross(up, outward) +
                      0.5 * noise.z * up};
}

World makeGalaxy(int bodies, Random& random) {
  World galaxy;
  for (const Spheroid& spheroid : {bulge, halo}) {
    const auto count = static_cast<int>(spheroid.shareOfBodies * bodies);
    for (int i = 0; i < count; ++i)
      galaxy.add(spheroidBody(spheroid, spheroid.mass / count, random));
  }
  const int inDisk = bodies - galaxy.count();
  for (int i = 0; i < inDisk; ++i) galaxy.add(diskBody(diskMass / inDisk, random));
  moveToCenterOfMassFrame(galaxy);
  return galaxy;
}

Vec3d tiltedAboutX(Vec3d v, double angle) {
  return {v.x, v.y * std::cos(angle) - v.z * std::sin(angle),
          v.y * std::sin(angle) + v.z * std::cos(angle)};
}

}  // namespace

World makeGalaxyCollision(int bodies, std::uint64_t seed) {
  constexpr double separation = 17;
  constexpr double closestApproach = 4.5;
  constexpr double shareOfEscapeSpeed = 0.95;
  const double speed = shareOfEscapeSpeed * std::sqrt(2 * 2 * galaxyMass / separation);
  const double sideways = std::sqrt(closestApproach / separation);
  const Vec3d offset{separation / 2, 0, 0};
  const Vec3d velocity = (speed / 2) * Vec3d{-std::sqrt(1 - sideways * sideways), sideways, 0};

  Random random(seed);
  World world;
  for (const int system : {0, 1}) {
    const double side = system == 0 ? -1 : 1;
    const double tilt = system == 0 ? 0.1 : 0.65;
    for (Body body : makeGalaxy((bodies + 1 - system) / 2, random).bodies) {
      body.position = tiltedAboutX(body.position, tilt) + side * offset;
      body.velocity = tiltedAboutX(body.velocity, tilt) + side * velocity;
      body.system = static_cast<std::uint8_t>(system);
      world.add(body);
    }
  }
  return world;
}

}  // namespace lockstep
