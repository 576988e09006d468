#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

// Of a density exp(−R / scaleLength) sech²(z / thickness).
struct DiskShape {
  double scaleLength;
  double thickness;
  double barStrength;  // the m = 2 Fourier amplitude within two scale lengths, from 0 to 1
};

// From the bodies of Gadget's disk type, about their own centre and axis of spin. Throws InputError
// if there are too few.
DiskShape measureDisk(const World& world);

}  // namespace lockstep
