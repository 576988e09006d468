// A disk of unit mass and scale length, with density exp(−R) sech²(z / z₀) / (4π z₀). G = 1.
#pragma once

#include "sim/scene/particles/radial_grid.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {

struct StellarDisk {
  double thickness;  // z₀
  double toomreQ;    // at 2.5 scale lengths, near its minimum

  // The disk's mass, binned into spherical shells.
  [[nodiscard]] radial::Table shellMasses() const;
};

class DiskSampler {
 public:
  DiskSampler(const StellarDisk& disk, const radial::Table& spheroidsDepth, double softening);

  // A position and a velocity, at the radius that encloses the fraction `massShare` of the mass.
  // The disk rotates about +z.
  Body draw(double massShare, Random& random) const;

 private:
  struct Ring {
    double rotation;    // the mean speed
    Vec3d dispersions;  // radial, azimuthal and vertical
  };

  double thickness_;
  radial::Table massWithin_;
  std::vector<Ring> rings_;  // one for each interval
};

}  // namespace lockstep
