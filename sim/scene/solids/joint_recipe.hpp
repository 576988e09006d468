// Joints as a scene gives them: in the world's axes, between bodies that are not made yet.
#pragma once

#include <optional>

#include "sim/core/world.hpp"

namespace lockstep {

// A body, wall or joint by its number, or else as the first that a part of the scene makes.
struct Reference {
  int number = 0;
  std::optional<int> part{};
};

struct JointRecipe {
  Joint joint{};  // but for its bodies and frames
  Reference body{};
  std::optional<Reference> base{};
  bool isChain =
      false;  // it joins each body of that part to the one before, at the same place on them
  // By default, the body's centre. A distance joint's default on its base is that one's centre.
  std::optional<Vec3d> anchor{};
  std::optional<Vec3d> anchorOnBase{};
  Vec3d axis{0, 0, 1};
};

// A `length` of 0 stands for the distance at the start.
struct RopeRecipe {
  Wall anchor;
  Reference body;
  double length = 0;
};

// These throw InputError if the joint cannot be made. `count` is that of a chain's bodies.
void addJoints(World& world, const JointRecipe& recipe, int body, int base, int count);
void addRope(World& world, int anchor, int body, double length);

}  // namespace lockstep
