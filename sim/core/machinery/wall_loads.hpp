#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

// The force and torque that the bodies exerted on a wall in the last step.
struct WallLoad {
  int contacts = 0;
  Vec3d force{};
  Vec3d torque{};  // about the wall's point, or a kinematic body's centre
};

// The world's contacts, with a contact for each rope that is taut. They are ordered likewise.
std::vector<CachedContact> contactsWithRopes(const World& world);

// One load for each wall, followed by one for each kinematic body.
std::vector<WallLoad> wallLoads(const World& world);

}  // namespace lockstep
