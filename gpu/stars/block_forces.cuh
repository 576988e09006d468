// The forces on one block of `hermite`, which may have one target or a million.
//
// A thread for each target would leave the GPU idle in the small blocks, and those are most of
// them. So the lanes of a warp take different sources, for the same four targets. The sources are
// cut into as many slices as it takes to give every warp work, and the slices' sums are added
// afterwards, in a fixed order.
#pragma once

#include "gpu/runtime/warp.cuh"
#include "sim/hermite/star.hpp"

namespace lockstep::gpu {

// The sums over one slice, for one target.
struct alignas(16) SliceSum {
  Vec3<float> acceleration;
  Vec3<float> jerk;
  // The high bits of the nearest source's distance², and then its place in the slice. Positive
  // floats sort as integers do, so one integer minimum finds both.
  unsigned nearest;
};

struct Slicing {
  static constexpr int targetsPerWarp = 4;
  static constexpr int longest = 2048;
  static constexpr int mostWhenFew = 256;
  static constexpr unsigned nothing = 0x7f800000;  // infinity

  int tiles;
  int length;
  int slices;

  // The slices fill whole rounds of the warps, as nearly as they can.
  __host__ __device__ Slicing(int targets, int sources, int warps)
      : tiles(divideRoundingUp(targets, int{targetsPerWarp})) {
    const int fewest = greater(divideRoundingUp(sources, int{longest}), 1);
    const int rounds = divideRoundingUp(tiles * fewest, warps);
    const int wanted = greater(fewest, lesser(rounds * warps / tiles, int{mostWhenFew}));
    length = roundUp(greater(divideRoundingUp(sources, wanted), 1), int{lanesPerWarp});
    slices = divideRoundingUp(sources, length);
  }
};

struct BlockForces {
  const hermite::Source* sources;
  int sourceCount;
  SliceSum* sums;  // [target][slice]

  // Neighbouring items share their slice, which then stays in a multiprocessor's L1 cache.
  __device__ __forceinline__ void sumItem(const hermite::Source* targets, int count,
                                          const Slicing& slicing, int item, int lane) const {
    constexpr int width = Slicing::targetsPerWarp;
    const int slice = item / slicing.tiles;
    const int firstTarget = item % slicing.tiles * width;
    hermite::Source own[width];
    hermite::PullSum pulls[width];
    unsigned nearest[width];
#pragma unroll
    for (int k = 0; k < width; ++k) {
      own[k] = targets[min(firstTarget + k, count - 1)];
      nearest[k] = Slicing::nothing;
    }
    const int first = slice * slicing.length;
    const int length = min(slicing.length, sourceCount - first);
#pragma unroll 2
    for (int place = lane; place < length; place += lanesPerWarp) {
      const hermite::Source source = sources[first + place];
#pragma unroll
      for (int k = 0; k < width; ++k) {
        const unsigned distance2 = __float_as_uint(pulls[k].add(own[k], source));
        nearest[k] = min(nearest[k], (distance2 & ~(Slicing::longest - 1U)) | place);
      }
    }

    // Each lane ends up with one word of the four records.
    constexpr int words = sizeof(SliceSum) / sizeof(float);
    float values[width * words]{};
    unsigned ownNearest = 0;
#pragma unroll
    for (int k = 0; k < width; ++k) {
      const auto [a, j] = pulls[k];
      const float parts[]{a.x, a.y, a.z, j.x, j.y, j.z};
#pragma unroll
      for (int word = 0; word < 6; ++word) values[k * words + word] = parts[word];
      const unsigned least = reduceWarp(nearest[k], lesser<unsigned>);
      if (lane / words == k) ownNearest = least;
    }
    const float sum = scatterSumsOverWarp(values, lane);
    const int target = firstTarget + lane / words;
    if (target >= count) return;
    constexpr int wordOfNearest = offsetof(SliceSum, nearest) / sizeof(float);
    reinterpret_cast<float*>(sums + target * slicing.slices + slice)[lane % words] =
        lane % words == wordOfNearest ? __uint_as_float(ownNearest) : sum;
  }

  // By a whole warp, or by one thread if `lanes` is 1.
  __device__ __forceinline__ hermite::Surroundings total(int target, const Slicing& slicing,
                                                         int lane, int lanes) const {
    hermite::Surroundings found;
    using Key = unsigned long long;
    Key nearest = ~Key{0};
#pragma unroll 4
    for (int slice = lane; slice < slicing.slices; slice += lanes) {
      const SliceSum sum = sums[target * slicing.slices + slice];
      found.pull.acceleration += sum.acceleration.as<double>();
      found.pull.jerk += sum.jerk.as<double>();
      const unsigned place = sum.nearest % Slicing::longest;
      nearest = min(nearest, Key{sum.nearest - place} << 32 | (slice * slicing.length + place));
    }
    if (lanes > 1) nearest = reduceWarp(nearest, lesser<Key>);
    if (nearest >> 32 < Slicing::nothing) {
      found.nearest = static_cast<int>(nearest);
      found.neighbour = sources[found.nearest];
    }
    if (lanes > 1)
      found.pull = {sumOverWarp(found.pull.acceleration), sumOverWarp(found.pull.jerk)};
    return found;
  }
};

}  // namespace lockstep::gpu
