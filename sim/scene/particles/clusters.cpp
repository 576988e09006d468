#include "sim/scene/particles/center.hpp"
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {

// Speeds are drawn from the exact distribution function by rejection sampling, as a fraction q of
// the local escape speed with density q² (1 − q²)^(7/2).
World makePlummerSphere(int bodies, std::uint64_t seed) {
  constexpr double scale = 3 * std::numbers::pi / 16;
  constexpr double densityBound = 0.1;
  Random random(seed);
  World world;
  world.bodies.reserve(bodies);
  while (world.count() < bodies) {
    const double q = random.uniform();
    if (random.uniform(0, densityBound) > q * q * std::pow(1 - q * q, 3.5)) continue;
    const double radius = random.plummerRadius(0.999);
    const double escapeSpeed = std::sqrt(2 / (scale * std::hypot(1, radius)));
    world.add({.mass = 1.0 / bodies,
               .position = scale * radius * random.direction(),
               .velocity = q * escapeSpeed * random.direction(),
               .component = random.uniform() < 0.35 ? Component::bulge : Component::star,
               .type = starType});
  }
  moveToCenterOfMassFrame(world);
  return world;
}

World makeCube(int bodies, std::uint64_t seed) {
  Random random(seed);
  World world;
  world.bodies.reserve(bodies);
  while (world.count() < bodies) {
    world.add({.mass = random.uniform(0.5, 1.5),
               .position = {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)},
               .type = starType});
  }
  const double mass = totalMass(world);
  for (Body& body : world.bodies) body.mass /= mass;
  return world;
}

World makeColdSphere(int bodies, std::uint64_t seed) {
  Random seeds(seed);
  World world;
  addDrawn(world, bodies, seeds, [&](int /*i*/, Random& random) {
    const double radius = std::cbrt(random.uniform());
    return Body{.mass = 1.0 / bodies, .position = radius * random.direction(), .type = starType};
  });
  moveToCenterOfMassFrame(world);
  return world;
}

}  // namespace lockstep
