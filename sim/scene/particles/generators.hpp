// Worlds of point masses, made from a seed. Each has exactly the number of bodies asked for.
#pragma once

#include <cstdint>

#include "sim/core/variant.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// With G = 1.
World makePlummerSphere(int bodies, std::uint64_t seed);  // in Hénon units: M = 1, E = −1/4
World makeKingSphere(int bodies, std::uint64_t seed, double centralDepth);  // likewise
World makeCube(int bodies, std::uint64_t seed);             // at rest in [−1, 1]³, M = 1
World makeColdSphere(int bodies, std::uint64_t seed);       // at rest in the unit ball, M = 1
World makePlanetarySystem(int bodies, std::uint64_t seed);  // a sun, six planets and a belt
World makeFigureEight(int bodies, std::uint64_t seed);
World makePythagoreanTriple(int bodies, std::uint64_t seed);
// In equilibrium under that Plummer softening.
World makeDiskGalaxy(int bodies, std::uint64_t seed, double softening);
World makeGalaxyCollision(int bodies, std::uint64_t seed, double softening = 0.1);

inline constexpr std::string_view solarUnits = "au-year";
World makeSolarSystem(int bodies, std::uint64_t seed);
World makeKirkwoodBelt(int bodies, std::uint64_t seed);  // under Jupiter and Saturn
World makePlanetesimalRing(int bodies, std::uint64_t seed);

struct Resolution {
  double softening;
  double dt;
};

struct Generator {
  Variant variant;
  World (*make)(int bodies, std::uint64_t seed, double softening);
  Resolution (*resolutionFor)(int bodies);
  int usualBodies = 8192;
  std::string_view units = "nbody";
  bool isCluster = false;  // of unit mass and about unit size, so that it can be made of stars
};

std::span<const Generator> generators();

}  // namespace lockstep
