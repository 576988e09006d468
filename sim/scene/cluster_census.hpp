// What is usually reported of a star cluster. Massless bodies are left out.
#pragma once

#include <span>

#include "sim/core/settings.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Two unsoftened stars that are each other's nearest, and are bound by more than kT.
struct HardBinary {
  std::int64_t first;  // ids
  std::int64_t second;
  double semiMajorAxis;
  double eccentricity;
  double
      hardness;  // its binding energy over kT: two thirds of the bound stars' mean kinetic energy
};

struct ClusterCensus {
  // Casertano and Hut's centre, from the density within each star's sixth neighbour. The radius
  // weights the squared distances from it by the square of that density.
  Vec3d center{};
  double coreRadius = 0;
  // Of the stars that the others' gravity binds, in the frame of the inner half.
  double boundMass = 0;
  double halfMassRadius = 0;
  double relaxationTime = 0;         // Spitzer's, with ln 0.11 N
  std::vector<HardBinary> binaries;  // the hardest first
};

// `potentials` are those of mutual gravity. With under 20 stars there is no cluster, and all is 0.
ClusterCensus clusterCensusOf(const World& world, std::span<const double> potentials,
                              const PhysicsSettings& settings);

}  // namespace lockstep
