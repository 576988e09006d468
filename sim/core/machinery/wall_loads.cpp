#include "sim/core/machinery/wall_loads.hpp"

namespace lockstep {

std::vector<CachedContact> contactsWithRopes(const World& world) {
  std::vector<CachedContact> contacts = world.contacts;
  for (const Joint& joint : world.joints) {
    if (joint.wall < 0 || joint.until <= world.motionTime) continue;
    const auto [moving, still] = framesOf(joint, world);
    const Vec3d toAnchor = still.anchor - moving.anchor;
    const double gap = joint.highest - length(toAnchor);
    const bool pulls = joint.state.stop != 0;
    if (!pulls && gap > closedGap * world.rigidBodies[joint.body].shape.innerRadius()) continue;
    contacts.push_back({joint.body,
                        world.count() + joint.wall,
                        joint.state.force,
                        {},
                        normalized(toAnchor),
                        gap,
                        pulls ? ContactState::sticking : ContactState::open});
  }
  const auto ends = [](const CachedContact& each) { return std::pair(each.body, each.partner); };
  if (contacts.size() > world.contacts.size()) std::ranges::stable_sort(contacts, {}, ends);
  return contacts;
}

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
  for (const CachedContact& contact : contactsWithRopes(world)) {
    const Vec3d position = world.bodies[contact.body].position;
    const auto add = [&](int index, double sign) {
      const Vec3d force = sign * contact.force;
      if (index < 0) return;
      // Fixed bodies are repeated across periodic sides, and walls are not.
      const Vec3d offset = position - centers[index];
      const Vec3d arm =
          contact.leverArm +
          (index < std::ssize(world.walls) ? offset : world.periodic.shortest(offset));
      ++loads[index].contacts;
      loads[index].force += force;
      loads[index].torque += cross(arm, force) + sign * contact.torque;
    };
    add(loadOf[contact.body], 1);
    add(loadOf[contact.partner], -1);
  }
  return loads;
}

}  // namespace lockstep
