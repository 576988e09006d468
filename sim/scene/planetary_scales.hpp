// Whether point masses are a planetary system, and its time scales.
#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

struct PlanetaryScales {
  // One body has 99% of the mass, and no other is another's moon.
  bool isPlanetary = false;
  double shortestPeriod = HUGE_VAL;  // about the heaviest body
  double step = HUGE_VAL;            // that suits `wisdom-holman`
};

// With relativity the pericentres of massless bodies need resolving too.
PlanetaryScales planetaryScalesOf(const World& world, double gravitationalConstant,
                                  bool relativity);

}  // namespace lockstep
