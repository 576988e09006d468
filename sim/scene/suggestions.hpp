// Default softening and time step for bodies that came without any. They are estimated from a
// sample of the bodies, which is the same every time.
#pragma once

#include "sim/core/settings.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// With fewer bodies, statistics such as the spacing and the virial ratio mean little.
inline constexpr int smallestCrowd = 100;

// A fraction of the median spacing of the bodies that have mass, times Nature::smoothness.
double suggestSoftening(const World& world, double smoothness = 1);
// A softening for each particle type with at least smallestCrowd bodies. Empty if the types' masses
// are much alike.
std::map<int, double> suggestTypeSoftening(const World& world, double smoothness = 1);
// Sets the softening of each body whose type is in `lengths`.
void giveLengths(World& world, const std::map<int, double>& lengths);

struct TimeStep {
  double dt;
  double tolerance;  // see Settings::stepTolerance
};

// Under `block`, dt is this many of the steps that all bodies would share.
inline constexpr double blockStepFactor = 4;

// For the G, softening and integrator of the settings.
TimeStep suggestTimeStep(const World& world, const Settings& settings);

// 2T / |W| in the frame of the centre of mass, to a few percent, or 0 with no potential energy.
double estimateVirialRatio(const World& world, double gravitationalConstant);

// Rounds to one significant digit, giving exactly the double that a user would get by typing it.
double roundedToOneDigit(double value);

}  // namespace lockstep
