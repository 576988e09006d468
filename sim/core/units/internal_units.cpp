#include "sim/core/units/internal_units.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep {
namespace {

double powerOfTwoNear(double value) {
  return std::isnormal(value) ? std::ldexp(1.0, std::ilogb(value)) : 1;
}

double meanMassOfSolids(const World& world) {
  double mass = 0;
  int solids = 0;
  for (int i = 0; i < world.count(); ++i) {
    if (world.rigidBodies[i].shape.isPoint()) continue;
    mass += world.bodies[i].mass;
    ++solids;
  }
  return solids > 0 ? mass / solids : totalMass(world);
}

}  // namespace

Units unitsFor(const World& world, const Settings& settings) {
  // Rigid bodies keep their positions in double, so only the mass is scaled. That keeps the
  // percussions from overflowing when squared.
  if (world.isRigid()) return {.mass = powerOfTwoNear(meanMassOfSolids(world))};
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
