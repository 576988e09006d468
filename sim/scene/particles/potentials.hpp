// Models of external potentials, and orbits in them.
#pragma once

#include <array>

#include "sim/core/kepler.hpp"

namespace lockstep {

// Bovy's (2015) MWPotential2014, with 220 km/s at 8 kpc: its bulge, disk and halo, in kpc and km/s.
std::array<ExternalPotential, 3> milkyWay();

// A place on an orbit about the first part of the field, as that is at time 0. The conic gives the
// pericentre, and the apocentre that the orbit would have if the field were spherical. `distance`,
// if above 0, is on the way in, and replaces the mean anomaly, which is a share of the radial
// period. Throws InputError.
RelativeState onOrbitIn(std::vector<ExternalPotential> parts, const Conic& conic,
                        double meanAnomaly, double distance);

}  // namespace lockstep
