// Few-body systems with known orbits. If fewer bodies are asked for than a system has, its last are
// left out. If more are asked for, the extra ones are massless.
#include <array>

#include "sim/core/kepler.hpp"
#include "sim/core/units/unit_system.hpp"
#include "sim/scene/particles/center.hpp"
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {
namespace {

// Angles are in degrees.
struct MeanElements {
  double semiMajorAxis;
  double eccentricity;
  double inclination;
  double meanLongitude;
  double perihelionLongitude;
  double nodeLongitude;
};

struct Planet {
  const char* name;
  double sunOverMass;  // with its moons
  MeanElements orbit;
};

// Standish's mean elements for 1800 to 2050, at J2000 and in its ecliptic, from JPL's "Keplerian
// Elements for Approximate Positions of the Major Planets". The third is the Earth with the Moon.
// clang-format off
constexpr std::array<Planet, 8> planetsAtJ2000{{
  {"Mercury", 6023682,
   {0.38709927, 0.20563593, 7.00497902, 252.25032350, 77.45779628, 48.33076593}},
  {"Venus", 408523.7,
   {0.72333566, 0.00677672, 3.39467605, 181.97909950, 131.60246718, 76.67984255}},
  {"Earth", 328900.56,
   {1.00000261, 0.01671123, -0.00001531, 100.46457166, 102.93768193, 0}},
  {"Mars", 3098704,
   {1.52371034, 0.09339410, 1.84969142, -4.55343205, -23.94362959, 49.55953891}},
  {"Jupiter", 1047.3486,
   {5.20288700, 0.04838624, 1.30439695, 34.39644051, 14.72847983, 100.47390909}},
  {"Saturn", 3497.902,
   {9.53667594, 0.05386179, 2.48599187, 49.95424423, 92.59887831, 113.66242448}},
  {"Uranus", 22902.98,
   {19.18916464, 0.04725744, 0.77263783, 313.23810451, 170.95427630, 74.01692503}},
  {"Neptune", 19412.26,
   {30.06992276, 0.00859048, 1.77004347, -55.12002969, 44.96476227, 131.78422574}},
}};
// clang-format on

Body bodyOnOrbit(const MeanElements& orbit, double attraction) {
  const Conic conic{orbit.semiMajorAxis * (1 - orbit.eccentricity), orbit.eccentricity,
                    radiansPerDegree * orbit.inclination, radiansPerDegree * orbit.nodeLongitude,
                    radiansPerDegree * (orbit.perihelionLongitude - orbit.nodeLongitude)};
  const auto [position, velocity] = atMeanAnomaly(
      conic, radiansPerDegree * (orbit.meanLongitude - orbit.perihelionLongitude), attraction);
  return {.position = position, .velocity = velocity, .type = starType};
}

struct Belt {
  double inner;
  double outer;
  double mostEccentricity;
  double mostInclination;
  bool isEven = false;  // in its radius, and not peaked in the middle
};

void addBelt(World& world, int bodies, const Belt& belt, double attraction, std::uint64_t seed) {
  Random seeds(seed);
  addDrawn(world, bodies - world.count(), seeds, [&](int /*i*/, Random& random) {
    // A triangular distribution, peaked in the middle.
    const auto between = [&](double low, double high) {
      const double first = random.uniform(low, high);
      return (first + random.uniform(low, high)) / 2;
    };
    return bodyOnOrbit(
        {belt.isEven ? random.uniform(belt.inner, belt.outer) : between(belt.inner, belt.outer),
         between(0, belt.mostEccentricity), between(0, belt.mostInclination),
         random.uniform(0, 360), random.uniform(0, 360), random.uniform(0, 360)},
        attraction);
  });
}

World tripleWithRing(const std::array<Body, 3>& triple, const Belt& ring, int bodies,
                     std::uint64_t seed) {
  World world;
  for (Body body : triple) {
    body.component = Component::sun;
    body.type = otherType;
    if (world.count() < bodies) world.add(body);
  }
  addBelt(world, bodies, ring, totalMass(world), seed);
  return world;
}

double solarAttraction() { return gravitationalConstantIn(parseUnitSystem(solarUnits)); }

// As many of them as there are bodies for.
World sunWith(std::span<const Planet> planets, int bodies) {
  World world;
  const auto addNamed = [&](const char* name, const Body& body) {
    if (world.count() == bodies) return;
    world.names[world.count()] = name;
    world.add(body);
  };
  addNamed("Sun", {.mass = 1, .component = Component::sun, .type = otherType});
  for (const auto& [name, sunOverMass, orbit] : planets) {
    Body planet = bodyOnOrbit(orbit, solarAttraction() * (1 + 1 / sunOverMass));
    planet.mass = 1 / sunOverMass;
    planet.component = Component::planet;
    planet.type = otherType;
    addNamed(name, planet);
  }
  return world;
}

}  // namespace

World makeSolarSystem(int bodies, std::uint64_t seed) {
  World world = sunWith(planetsAtJ2000, bodies);
  addBelt(world, bodies, {2.15, 3.25, 0.2, 16}, solarAttraction(), seed);
  moveToCenterOfMassFrame(world);
  return world;
}

// The belt starts even, from within the 4:1 resonance to beyond the 2:1. A resonance only makes
// orbits eccentric, and the inner planets then take millions of years to remove them. To save that
// time, the Sun reaches to the aphelion of Mars.
World makeKirkwoodBelt(int bodies, std::uint64_t seed) {
  World world = sunWith(std::span(planetsAtJ2000).subspan(4, 2), bodies);
  if (bodies > 0) world.bodies.front().radius = 1.67;
  addBelt(world, bodies, {2, 3.6, 0.35, 10, true}, solarAttraction(), seed);
  moveToCenterOfMassFrame(world);
  return world;
}

// Hansen's (2009) ring of two Earth masses. The radii are 15 times those of rock, so that planets
// grow in thousands of years and not in millions.
World makePlanetesimalRing(int bodies, std::uint64_t seed) {
  constexpr double earthMass = 3.003e-6;
  constexpr double earthRadius = 4.26e-5;
  World world = sunWith({}, bodies);
  addBelt(world, bodies, {0.7, 1, 0.02, 0.6, true}, solarAttraction(), seed);
  for (Body& body : world.bodies) {
    if (body.mass > 0) {
      body.radius = 0.00465;
      continue;
    }
    body.mass = 2 * earthMass / (bodies - 1);
    body.radius = 15 * earthRadius * std::cbrt(body.mass / earthMass);
  }
  moveToCenterOfMassFrame(world);
  return world;
}

// Chenciner and Montgomery's orbit, from Simó's starting values.
World makeFigureEight(int bodies, std::uint64_t seed) {
  constexpr Vec3d place{0.97000436, -0.24308753, 0};
  constexpr Vec3d velocity{0.93240737, 0.86473146, 0};
  return tripleWithRing({{{.mass = 1, .position = -place, .velocity = -0.5 * velocity},
                          {.mass = 1, .position = place, .velocity = -0.5 * velocity},
                          {.mass = 1, .velocity = velocity}}},
                        {3, 4, 0, 4}, bodies, seed);
}

// Burrau's problem: each mass is at rest opposite the side of its own length.
World makePythagoreanTriple(int bodies, std::uint64_t seed) {
  return tripleWithRing({{{.mass = 3, .position = {1, 3, 0}},
                          {.mass = 4, .position = {-2, -1, 0}},
                          {.mass = 5, .position = {1, -1, 0}}}},
                        {10, 13, 0, 4}, bodies, seed);
}

}  // namespace lockstep
