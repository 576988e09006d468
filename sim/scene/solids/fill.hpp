#pragma once

#include <cstdint>
#include <span>

#include "sim/core/world.hpp"
#include "sim/scene/solids/region.hpp"

namespace lockstep {

// Grains placed at random in a region, without overlap.
struct FillRecipe {
  int count = 0;
  Region region{};
  GrainMix grains{};
  Vec3d velocity{};
  Vec3d angularVelocity{};  // of the whole, about the region's centre
};

// Keeps clear of the walls and of the world's bodies. Throws InputError if the grains do not fit.
void addFill(World& world, const FillRecipe& recipe, std::span<const Wall> walls,
             std::uint64_t seed);

}  // namespace lockstep
