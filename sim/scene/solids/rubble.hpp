#pragma once

#include <cstdint>

#include "sim/core/world.hpp"

namespace lockstep {

// A ball of spheres in dense random packing. The count decides their size.
struct RubbleRecipe {
  int count = 0;
  Vec3d center{};
  double radius = 0;
  std::optional<Wall> mesh{};  // a closed one to fill, in place of that ball
  double sizeRatio = 2;        // of the largest sphere to the smallest, roughly
  double density = 2500;       // of the spheres
  std::optional<double> mass;  // of the whole, in place of the density
  int material = 0;
  Vec3d velocity{};
  Vec3d angularVelocity{};  // of the whole, about its centre
};

void addRubble(World& world, RubbleRecipe recipe, std::uint64_t seed);

}  // namespace lockstep
