// A bulge or a halo, in isotropic equilibrium within a whole galaxy's potential. G = 1.
#pragma once

#include "sim/scene/particles/radial_grid.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {

// Hernquist's density, times exp(−(r / taper)²) so that it ends smoothly.
struct Spheroid {
  double mass;
  double scale;
  double taper;

  [[nodiscard]] double relativeDensity(double r) const;
  [[nodiscard]] radial::Table shellMasses() const;
};

// The relative potential Ψ = −Φ at the nodes, due to spherical shells with Plummer softening.
radial::Table potentialDepthOf(const radial::Table& shellMasses, double softening);

class SpheroidSampler {
 public:
  SpheroidSampler(const Spheroid& spheroid, radial::Table potentialDepth);

  // A position and a velocity, at the radius that encloses the fraction `massShare` of the mass.
  Body draw(double massShare, Random& random) const;

 private:
  // v³ of a body at `node` that has just enough energy to get to the node `reached`.
  [[nodiscard]] double speedCubed(int node, int reached) const;

  radial::Table depth_;
  radial::Table massWithin_;
  // For each node, the cumulative distribution of speeds, indexed by the node that a body could
  // just reach.
  std::vector<radial::Table> speedTotals_;
};

}  // namespace lockstep
