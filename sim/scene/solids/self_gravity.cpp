#include "sim/scene/solids/self_gravity.hpp"

#include <algorithm>

namespace lockstep {

double gravitationalConstantForSolids(const World& world, const UnitSystem& units) {
  constexpr double leastGrams = 1e12;
  constexpr double leastCentimetres = 5e3;
  constexpr double leastShareOfField = 1e-3;
  for (int i = 0; i < std::ssize(world.rigidBodies); ++i) {
    if (world.rigidBodies[i].shape.isPoint() && world.bodies[i].mass > 0)
      return units.physical() || world.field == Vec3d{} ? gravitationalConstantIn(units) : 0;
  }
  if (!units.physical() || !world.isRigid()) return 0;
  const double mass = totalMass(world);
  const Vec3d center = centerOfMass(world);
  double reach = 0;
  for (int i = 0; i < world.count(); ++i) {
    reach = std::max(reach, length(world.bodies[i].position - center) +
                                world.rigidBodies[i].shape.outerRadius());
  }
  const double constant = gravitationalConstantIn(units);
  const bool astronomical =
      mass * units.massGrams >= leastGrams && reach * units.lengthCm >= leastCentimetres;
  const bool felt = constant * mass / (reach * reach) >= leastShareOfField * length(world.field);
  return astronomical && felt ? constant : 0;
}

}  // namespace lockstep
