#pragma once

#include <cstdint>

#include "sim/core/progress_report.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Spheres in random packing, each resting on others, in a square bin on the floor z = 0.
struct PileRecipe {
  int count = 0;
  double smallestRadius = 0.04;
  double largestRadius = 0.06;
  double density = 2500;
  double aspect = 0.6;  // height over width, until the pile is `deepest` high
  double deepest = 40;  // in mean diameters
  double binWidth = 1;  // over the pile's width; above 1 the pile slumps
  int material = 0;
  int wallMaterial = 0;
};

// Appends the spheres, the floor and four walls.
void addPile(World& world, const PileRecipe& recipe, std::uint64_t seed,
             ProgressCallback tell = nullptr);

}  // namespace lockstep
