// Settings for bodies that came without any. They come from a sample of
// the bodies, which is the same every time.
#pragma once

#include "sim/core/settings.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Fewer bodies than this have no spacing or warmth to speak of.
inline constexpr int smallestCrowd = 100;

// A share of the usual spacing of the bodies that have mass, times Nature::smoothness.
double suggestSoftening(const World& world, double smoothness = 1);
// A length for each particle type that is a crowd, or none if their masses are much alike.
std::map<int, double> suggestTypeSoftening(const World& world, double smoothness = 1);
// Has each body of those types bring its type's length.
void giveLengths(World& world, const std::map<int, double>& lengths);

struct TimeStep {
  double dt;
  double tolerance;  // see Settings::stepTolerance
};

// For the G, softening and integrator of the settings.
TimeStep suggestTimeStep(const World& world, const Settings& settings);

// 2T / |W| in the frame of the centre of mass, to a few percent, or 0 with no potential energy.
double estimateVirialRatio(const World& world, double gravitationalConstant);

// The double that a user would type.
double roundedToOneDigit(double value);

}  // namespace lockstep
