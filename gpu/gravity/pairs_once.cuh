// What the kernels that compute each pair once have in common: which bodies a warp meets, and how
// it meets them in ordinary arithmetic.
//
// A warp holds a group of targets in its registers, and meets one tile of 32 sources at a time.
#pragma once

#include <bit>

#include "gpu/runtime/warp.cuh"
#include "sim/device/pair_law.hpp"

namespace lockstep::gpu {

// Of M groups, group I meets groups I to I + M/2, cyclically, so all have equal work. That range is
// split into runs of tiles, one run for each warp.
template <int tilesPerGroup>
struct Meetings {
  int groups;
  int tilesToMeet;  // by each group
  int tilesPerRun;
  int runs;

  // Steps count tiles from the group's own first one.
  struct Run {
    int ownTile;
    int firstStep;
    int endStep;
  };

  Meetings(int bodies, int multiprocessors)
      : groups(divideRoundingUp(bodies, tilesPerGroup * lanesPerWarp)),
        tilesToMeet((groups / 2 + 1) * tilesPerGroup) {
    // Long runs load and store their targets less often, and short ones leave a shorter idle tail
    // at the end of the launch. The two costs balance near the square root of the tiles for each
    // resident warp.
    const double balanced = std::sqrt(count() / (8.0 * multiprocessors));
    tilesPerRun =
        static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(balanced, 1.0, 64.0))));
    while (count() / tilesPerRun > 0x1p30) tilesPerRun *= 2;
    runs = groups * divideRoundingUp(tilesToMeet, tilesPerRun);
  }

  [[nodiscard]] double count() const { return 1.0 * groups * tilesToMeet; }
  [[nodiscard]] double bodiesLoaded() const {
    return lanesPerWarp * (count() + 1.0 * runs * tilesPerGroup);
  }

  __device__ Run run(int index) const {
    const int ownTile = index % groups * tilesPerGroup;
    const int firstStep = index / groups * tilesPerRun;
    return {ownTile, firstStep, min(firstStep + tilesPerRun, tilesToMeet)};
  }

  __device__ int tileAt(const Run& run, int step) const {
    int tile = run.ownTile + step;
    if (tile >= groups * tilesPerGroup) tile -= groups * tilesPerGroup;
    return tile;
  }

  // A group's pairs with itself, and with the opposite group, are computed from both sides, so
  // their reactions are dropped.
  __device__ bool isMutual(int step) const {
    const int groupsAhead = step / tilesPerGroup;
    return groupsAhead == 0 || 2 * groupsAhead == groups;
  }
};

// Avoids register bank conflicts. A vector load fills consecutive registers, which alternate
// between two banks. With the mass first, a source's x lies in the other bank from a target's x,
// and likewise y and z, so the three subtractions read both operands in one cycle.
template <class Real>
struct alignas(16) RingSource {
  Real mass;
  Vec3<Real> position;
};

// The difficulty is the reaction, since all lanes add to the same sources. So each lane starts at
// its own source and moves on by one each turn, and no two are ever at the same one. A source's
// running reaction is passed from lane to lane by warp shuffles.
//
// A lane has `targets` targets, and works on `atOnce` of them together. Unless it `weighs`, all
// masses count as 1.
template <class Real, SofteningLaw law, int targets, int atOnce, bool weighs>
struct PairRing {
  static constexpr int lanes = lanesPerWarp;
  static constexpr int turnsUnrolled = atOnce == 8 ? 1 : 2;

  // Returns the acceleration of this lane's source, negated. `ring` is shared memory for the tile
  // twice in a row, so that lane + turn needs no wrapping.
  static __device__ __forceinline__ Vec3<Real> meetTile(const Vec4<Real>* target,
                                                        Vec3<Real>* acceleration, Vec4<Real> mine,
                                                        const Real& softening2, int lane,
                                                        RingSource<Real>* ring) {
    __syncwarp();
    ring[lane] = ring[lane + lanes] = {mine.w, mine.xyz()};
    __syncwarp();

    Vec3<Real> reaction{};
#pragma unroll turnsUnrolled
    for (int turn = 0; turn < lanes; ++turn) {
      const RingSource<Real> source = ring[lane + turn];
#pragma unroll
      for (int first = 0; first < targets; first += atOnce)
        meet(source, &target[first], &acceleration[first], softening2, reaction);
      reaction = {__shfl_sync(allLanes, reaction.x, lane + 1),
                  __shfl_sync(allLanes, reaction.y, lane + 1),
                  __shfl_sync(allLanes, reaction.z, lane + 1)};
    }
    // After 32 turns each reaction is back in the lane that loaded its source.
    return reaction;
  }

 private:
  // The order of these lines affects the compiler's assignment of register banks, and so the speed,
  // by a few percent.
  static __device__ __forceinline__ void meet(const RingSource<Real>& source,
                                              const Vec4<Real>* target, Vec3<Real>* acceleration,
                                              const Real& softening2, Vec3<Real>& reaction) {
    Vec3<Real> d[atOnce];
    Real cube[atOnce];
#pragma unroll
    for (int k = 0; k < atOnce; ++k) d[k] = source.position - target[k].xyz();
    pairStrengths<law>(d, softening2, cube);
#pragma unroll
    for (int k = 0; k < atOnce; ++k)
      reaction = addScaled(reaction, weighs ? target[k].w * cube[k] : cube[k], d[k]);
#pragma unroll
    for (int k = 0; k < atOnce; ++k)
      acceleration[k] = addScaled(acceleration[k], weighs ? source.mass * cube[k] : cube[k], d[k]);
  }
};

}  // namespace lockstep::gpu
