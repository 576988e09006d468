// Converts a periodic or expanding box to physical coordinates.
#pragma once

#include "engine/io/input_file.hpp"

namespace lockstep {

struct Cosmology {
  double scaleFactor = 1;
  double omegaMatter = 0;  // 0 if the file does not say
  double omegaLambda = 0;
};

// Reunites a system that straddles a face of a periodic box. If the bodies span so much of the box
// that their periodic images would matter, they are left alone, and the file is marked as periodic.
void unwrapPeriodicBox(InputFile& file, double side);

// Adds the Hubble flow about the centre of mass, and sets the time to the age of the universe. The
// world must have physical positions and peculiar velocities. `hubbleConstant` is H0 in its units.
void addHubbleFlow(World& world, const Cosmology& cosmology, double hubbleConstant);

}  // namespace lockstep
