#include "sim/scene/particles/generators.hpp"

#include <array>

#include "sim/scene/suggestions.hpp"

namespace lockstep {
namespace {

template <World (*make)(int, std::uint64_t)>
World atAnySoftening(int bodies, std::uint64_t seed, double /*softening*/) {
  return make(bodies, seed);
}

// The softening scales with the spacing of the bodies, and dt with the time to fall through one
// softening length at the centre.
Resolution galaxyResolution(int bodies) {
  const double softening = roundedToOneDigit(std::min(0.2, 3 / std::cbrt(bodies)));
  return {softening, roundedToOneDigit(std::min(0.04, 0.14 * std::sqrt(softening)))};
}

// With more bodies, a cold collapse reaches a smaller radius, and so needs a finer resolution.
Resolution collapseResolution(int bodies) {
  const double softening = roundedToOneDigit(std::clamp(0.4 / std::cbrt(bodies), 0.01, 0.1));
  return {softening, roundedToOneDigit(0.7 * std::pow(softening, 1.5))};
}

// clang-format off
constexpr auto generatorTable = std::to_array<Generator>({
  {{"galaxies", "Two disk galaxies collide and throw out tidal tails."},
   makeGalaxyCollision, [](int bodies) { return galaxyResolution(bodies / 2); }},
  {{"disk", "A disk galaxy with a bulge and a dark halo, in equilibrium."},
   makeDiskGalaxy, galaxyResolution},
  {{"plummer", "A star cluster in equilibrium, in H\u00e9non units."},
   atAnySoftening<makePlummerSphere>, [](int) { return Resolution{0.02, 0.005}; }, 8192, "nbody", true},
  {{"king", "A cluster with a core and an edge: King's model with W0 = 6, in H\u00e9non units."},
   [](int bodies, std::uint64_t seed, double) { return makeKingSphere(bodies, seed, 6); },
   [](int) { return Resolution{0.02, 0.005}; }, 8192, "nbody", true},
  {{"collapse", "A uniform ball collapses from rest, and settles."},
   atAnySoftening<makeColdSphere>, collapseResolution, 8192, "nbody", true},
  {{"cube", "Unequal masses at random in a cube, collapsing from rest."},
   atAnySoftening<makeCube>, [](int) { return Resolution{0.02, 0.002}; }},
  {{"solar", "The Sun and the planets on 1 January 2000, and a belt of massless asteroids."},
   atAnySoftening<makeSolarSystem>, [](int) { return Resolution{0, 0.005}; }, 1000, solarUnits},
  {{"kirkwood", "Jupiter's resonances open the Kirkwood gaps in a belt of massless asteroids."},
   atAnySoftening<makeKirkwoodBelt>, [](int) { return Resolution{0, 0.1}; }, 2000, solarUnits},
  {{"planetesimals", "A ring of planetesimals merges into a few planets."},
   atAnySoftening<makePlanetesimalRing>, [](int) { return Resolution{0, 0.02}; }, 300, solarUnits},
  {{"figure8", "Three equal masses chase each other along one figure of eight."},
   atAnySoftening<makeFigureEight>, [](int) { return Resolution{0, 0.02}; }, 3},
  {{"pythagorean", "Masses of 3, 4 and 5 fall from rest, until one is thrown out."},
   atAnySoftening<makePythagoreanTriple>, [](int) { return Resolution{0, 0.02}; }, 3},
  {{"planets", "A sun, planets and a belt. On a GPU, two copies under racy, which always part."},
   atAnySoftening<makePlanetarySystem>, [](int) { return Resolution{0.02, 0.01}; }},
});
// clang-format on

}  // namespace

std::span<const Generator> generators() { return generatorTable; }

}  // namespace lockstep
