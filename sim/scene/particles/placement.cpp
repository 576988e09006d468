#include "sim/scene/particles/placement.hpp"

#include "sim/scene/particles/center.hpp"

namespace lockstep {

void addSystem(World& world, const World& system, const Placement& placement) {
  const Vec3d center = centerOfMass(system);
  const Vec3d drift = driftOf(system);
  const double speedScale =
      std::sqrt(placement.gravityScale * placement.massScale / placement.sizeScale);
  // Exactly zero with no tilt and no scaling, so that a file's numbers stay as they are.
  const auto changeOf = [&](Vec3d relative, double scale) {
    return scale * rotated(relative, placement.tilt) - relative;
  };
  const int firstSystem = world.bodies.empty() ? 0 : world.bodies.back().system + 1;
  for (const auto& [place, name] : system.names) world.names[world.count() + place] = name;
  for (Body body : system.bodies) {
    body.mass *= placement.massScale;
    body.radius *= placement.sizeScale;
    body.step = 0;
    body.position += changeOf(body.position - center, placement.sizeScale) + placement.offset;
    body.velocity += changeOf(body.velocity - drift, speedScale) + placement.velocity;
    // The numbers start again short of addedSystem, and stay even and odd in turn.
    body.system = static_cast<std::uint8_t>((firstSystem + body.system) % (addedSystem - 1));
    world.add(body);
  }
}

}  // namespace lockstep
