// What the generators of point masses share.
#pragma once

#include <algorithm>
#include <span>

#include "sim/core/world.hpp"
#include "sim/scene/random.hpp"

namespace lockstep {

// Gadget's particle types.
inline constexpr std::int8_t haloType = 1;
inline constexpr std::int8_t diskType = 2;
inline constexpr std::int8_t bulgeType = 3;
inline constexpr std::int8_t starType = 4;
inline constexpr std::int8_t otherType = 5;

// Appends draw(i, random) for each i below `count`. Each block of bodies has its own random
// generator, so the result does not depend on the number of threads.
template <class Draw>
void addDrawn(World& world, int count, Random& seeds, Draw draw) {
  constexpr int blockSize = 4096;
  const int first = world.count();
  const std::uint64_t seed = seeds.bits();
  world.bodies.resize(first + count);
#pragma omp parallel for if (count > blockSize)
  for (int begin = 0; begin < count; begin += blockSize) {
    Random random(seed + begin);
    for (int i = begin; i < std::min(begin + blockSize, count); ++i) {
      world.bodies[first + i] = draw(i, random);
      world.bodies[first + i].id = first + i;
    }
  }
}

// For inverse transform sampling: where a cumulative sum, which starts at 0, reaches a given
// fraction of its last value.
struct Quantile {
  int interval;
  double fraction;  // of the way through it
};

inline Quantile quantileOf(std::span<const double> totals, double share) {
  const double wanted = share * totals.back();
  const auto above = std::upper_bound(totals.begin() + 1, totals.end() - 1, wanted);
  const double width = *above - *(above - 1);
  return {static_cast<int>(above - totals.begin()) - 1,
          width > 0 ? (wanted - *(above - 1)) / width : 0};
}

}  // namespace lockstep
