#include "sim/core/wall_loads.hpp"

namespace lockstep {

std::vector<WallLoad> wallLoads(const World& world) {
  // Maps a contact's partner index (bodies, then walls) to its load, or to -1.
  std::vector<int> loadOf(world.bodies.size(), -1);
  std::vector<Vec3d> centers;
  for (const Wall& wall : world.walls) {
    loadOf.push_back(static_cast<int>(centers.size()));
    centers.push_back(wall.motion.at(world.motionTime).place(wall.point));
  }
  for (const KinematicBody& fixed : world.kinematicBodies) {
    loadOf[fixed.body] = static_cast<int>(centers.size());
    centers.push_back(world.bodies[fixed.body].position);
  }

  std::vector<WallLoad> loads(centers.size());
  for (const CachedContact& contact : world.contacts) {
    const Vec3d point = world.bodies[contact.body].position + contact.leverArm;
    const auto add = [&](int index, Vec3d force) {
      if (index < 0) return;
      ++loads[index].contacts;
      loads[index].force += force;
      loads[index].torque += cross(point - centers[index], force);
    };
    add(loadOf[contact.body], contact.force);
    add(loadOf[contact.partner], -contact.force);
  }
  return loads;
}

}  // namespace lockstep
