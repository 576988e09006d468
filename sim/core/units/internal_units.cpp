#include "sim/core/units/internal_units.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep {
namespace {

double powerOfTwoNear(double value) {
  return std::isnormal(value) ? std::ldexp(1.0, std::ilogb(value)) : 1;
}

}  // namespace

Units unitsFor(const World& world, const Settings& settings) {
  // Solids hold their places in double. Their percussions must not overflow when squared.
  if (world.isRigid()) return {.mass = powerOfTwoNear(totalMass(world) / world.count())};
  const double fitting = powerOfTwoNear(std::max(bulkOf(world, 0.5).radius, settings.softening));
  const double ratio = world.computingLength / fitting;
  const double length =
      ratio > 0x1p-20 && ratio < 0x1p20 ? powerOfTwoNear(world.computingLength) : fitting;
  const double mass = powerOfTwoNear(totalMass(world));
  const double fallTime =
      length * std::sqrt(length / std::abs(settings.gravitationalConstant * mass));
  return {length, mass, powerOfTwoNear(fallTime)};
}

}  // namespace lockstep
