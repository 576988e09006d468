// From a periodic or an expanding box to physical coordinates.
#pragma once

#include "engine/io/input_file.hpp"

namespace lockstep {

struct Cosmology {
  double scaleFactor = 1;
  double omegaMatter = 0;  // 0 if the file does not say
  double omegaLambda = 0;
};

// Moves bodies that straddle a face of a periodic box together. If they span so much of it that its
// images would pull on them, they stay as they are, and the file is marked as filling the box.
void unwrapPeriodicBox(InputFile& file, double side);

// For physical positions and peculiar velocities. It adds the expansion about the centre of mass,
// and sets the time to the age of the universe. Today's Hubble constant is in the world's units.
void addHubbleFlow(World& world, const Cosmology& cosmology, double hubbleConstant);

}  // namespace lockstep
