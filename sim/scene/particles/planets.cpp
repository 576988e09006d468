#include <array>

#include "sim/scene/particles/center.hpp"
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {
namespace {

// Drawn one by one, since compilers evaluate a product's factors in different orders.
double beltRadius(Random& random) {
  const double offset = 0.1 * random.normal();
  return 1 + offset * random.uniform();
}

}  // namespace

// The planets are spread through the list of bodies, so that on a GPU they belong to blocks that
// run at different times. That makes the data race in `racy` visible.
World makePlanetarySystem(int bodies, std::uint64_t seed) {
  constexpr std::array<double, 6> planetRadii{0.3, 0.45, 0.65, 1.45, 1.9, 2.4};
  constexpr double planetMass = 5e-4;
  constexpr double beltMass = 2e-3;
  Random random(seed);
  World world;
  world.bodies.reserve(bodies);
  std::size_t planets = 0;
  for (int i = 0; i < bodies; ++i) {
    if (i == 0) {
      world.add({.mass = 1, .component = Component::sun, .type = otherType});
      continue;
    }
    const bool isPlanet =
        planets < planetRadii.size() && i * (planetRadii.size() + 1) >= (planets + 1) * bodies;
    const double radius = isPlanet ? planetRadii.at(planets++) : beltRadius(random);
    const double angle = random.angle();
    const Vec3d outward{std::cos(angle), std::sin(angle), 0.015 * random.normal()};
    world.add({.mass = isPlanet ? planetMass : beltMass / bodies,
               .position = radius * outward,
               .velocity = (1 / std::sqrt(radius)) * Vec3d{-outward.y, outward.x, 0},
               .component = isPlanet ? Component::planet : Component::star,
               .type = isPlanet ? otherType : starType});
  }
  moveToCenterOfMassFrame(world);
  return world;
}

}  // namespace lockstep
