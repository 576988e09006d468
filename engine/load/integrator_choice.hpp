// Which integrators suit a world of point masses, and why.
#pragma once

#include "engine/config/options.hpp"

namespace lockstep {

struct IntegratorChoice {
  Integrator integrator;
  std::string reason;  // follows "since"
};

// The best first, and none if leapfrog suits. `areReal` says whether the result hangs on how single
// pairs pass or circle each other.
std::vector<IntegratorChoice> integratorsFor(const World& world, const Options& options,
                                             bool areReal);

// A smaller one than a cluster's, where real bodies repeat their orbits and so their errors add up.
inline constexpr double etaOnRepeatedOrbits = 0.0005;
std::optional<double> etaFor(const World& world);

}  // namespace lockstep
