// King's (1966) lowered isothermal spheres. W is the depth of the potential, over the square of the
// velocity scale, and lengths are in King radii until the end.
#include "sim/scene/particles/center.hpp"
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {
namespace {

// Up to a factor.
double kingDensity(double depth) {
  if (depth <= 0) return 0;
  return std::exp(depth) * std::erf(std::sqrt(depth)) -
         std::sqrt(4 * depth / std::numbers::pi) * (1 + 2 * depth / 3);
}

struct KingProfile {
  std::vector<double> radii{0};
  std::vector<double> depths;
  std::vector<double> masses{0};  // G times that within each radius
  double binding = 0;             // −G times the potential energy
};

// Poisson's equation, outwards by the midpoint rule until W is 0.
KingProfile kingProfile(double centralDepth) {
  KingProfile profile{.depths = {centralDepth}};
  const auto growth = [&](double r, double depth) {
    return 9 * r * r * kingDensity(depth) / kingDensity(centralDepth);
  };
  while (profile.depths.back() > 0) {
    const double r = profile.radii.back();
    const double depth = profile.depths.back();
    const double mass = profile.masses.back();
    const double h = 1e-3 * (r + 0.1);
    const double middle = r + h / 2;
    const double middleDepth = r > 0 ? depth - h / 2 * mass / (r * r) : depth;
    const double middleMass = mass + h / 2 * growth(r + h / 4, depth);
    const double shell = h * growth(middle, middleDepth);
    profile.radii.push_back(r + h);
    profile.depths.push_back(depth - h * middleMass / (middle * middle));
    profile.masses.push_back(mass + shell);
    profile.binding += shell * middleMass / middle;
  }
  return profile;
}

// By rejection, from v² (exp(W − v² / 2) − 1).
double kingSpeed(double depth, Random& random) {
  if (depth <= 0) return 0;
  const double escape = std::sqrt(2 * depth);
  // v² exp(−v² / 2) is at most 2 / e.
  const double bound = std::min(2 * std::exp(depth - 1), escape * escape * std::expm1(depth));
  for (;;) {
    const double v = random.uniform(0, escape);
    if (random.uniform(0, bound) <= v * v * std::expm1(depth - v * v / 2)) return v;
  }
}

}  // namespace

World makeKingSphere(int bodies, std::uint64_t seed, double centralDepth) {
  const KingProfile profile = kingProfile(centralDepth);
  // Hénon's unit of length is G M² / 2 |W|.
  const double mass = profile.masses.back();
  const double lengthUnit = mass * mass / (2 * profile.binding);
  const double speedUnit = std::sqrt(mass / lengthUnit);
  Random seeds(seed);
  World world;
  addDrawn(world, bodies, seeds, [&](int /*i*/, Random& random) {
    const Quantile at = quantileOf(profile.masses, random.uniform());
    const auto valueOf = [&](const std::vector<double>& column) {
      return std::lerp(column[at.interval], column[at.interval + 1], at.fraction);
    };
    const double speed = kingSpeed(valueOf(profile.depths), random);
    return Body{.mass = 1.0 / bodies,
                .position = (valueOf(profile.radii) / lengthUnit) * random.direction(),
                .velocity = (speed / speedUnit) * random.direction(),
                .component = random.uniform() < 0.35 ? Component::bulge : Component::star,
                .type = starType};
  });
  moveToCenterOfMassFrame(world);
  return world;
}

}  // namespace lockstep
