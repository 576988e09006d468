// The tree's near field: a warp sums the listed sources directly, for up to 32 targets.
//
// A group has 22 bodies on average, so a lane for each target would leave a third of the warp idle.
// Each quarter of the warp therefore takes a quarter of the sources, and a lane takes up to four
// targets. Targets are then padded only to a multiple of 8, and one load of a source serves
// several.
#pragma once

#include "gpu/gravity/tree_walk.cuh"

namespace lockstep::gpu {

template <class Real>
struct alignas(16) SourceTile {
  Vec4<Real> bodies[lanesPerWarp];
  Real softenings2[lanesPerWarp];
  int places[lanesPerWarp];  // sorted indices, so that a body can skip its own potential
};

template <class Real, bool potential>
struct NearField {
  static constexpr int quarter = lanesPerWarp / 4;

  const tree::Tree<Real>& tree;
  SourceRun targets;
  int lane;
  SourceTile<Real>& tile;

  // Returns the acceleration of this lane's target, or its potential in x.
  __device__ __forceinline__ Vec3<Real> sum(const SourceRun* runs, int runCount) const {
    constexpr SofteningLaw plummer = SofteningLaw::plummer;
    constexpr SofteningLaw spline = SofteningLaw::spline;
    if (tree.problem.law == spline) return sum<spline, true, 4>(runs, runCount);
    if (potential || tree.softenings2 != nullptr) return sum<plummer, true, 4>(runs, runCount);
    if (targets.count <= 2 * quarter) return sum<plummer, false, 2>(runs, runCount);
    if (targets.count <= 3 * quarter) return sum<plummer, false, 3>(runs, runCount);
    return sum<plummer, false, 4>(runs, runCount);
  }

 private:
  struct Source {
    Vec4<Real> body;
    Real softening2;
    int place;
  };

  template <SofteningLaw law, bool ownSoftenings, int targetsPerLane>
  __device__ __forceinline__ Vec3<Real> sum(const SourceRun* runs, int runCount) const {
    const auto placeOf = [&](int k) {
      return targets.first + lesser(k * quarter + lane % quarter, targets.count - 1);
    };
    Vec4<Real> target[targetsPerLane];  // with ε² in w
    Vec3<Real> sums[targetsPerLane]{};
#pragma unroll
    for (int k = 0; k < targetsPerLane; ++k)
      target[k] = extend(tree.bodies[placeOf(k)].xyz(), tree.softening2At(placeOf(k)));

    forEachTile<ownSoftenings>(runs, runCount, [&] {
      constexpr int unrolling = ownSoftenings ? 1 : quarter;
#pragma unroll unrolling
      for (int turn = 0; turn < quarter; ++turn) {
        const int j = 4 * turn + lane / quarter;
        const Vec4<Real> source = tile.bodies[j];
#pragma unroll
        for (int k = 0; k < targetsPerLane; ++k) {
          const Real softening2 =
              ownSoftenings ? greater(target[k].w, tile.softenings2[j]) : tree.problem.softening2;
          if constexpr (!potential) {
            addAcceleration<law>(sums[k], target[k].xyz(), source, softening2);
          } else if (tile.places[j] != placeOf(k)) {
            sums[k].x += source.w * pairPotential<law>(source.xyz() - target[k].xyz(), softening2);
          }
        }
      }
    });

    const auto overQuarters = [](Real value) {
      value += __shfl_xor_sync(allLanes, value, quarter);
      return value + __shfl_xor_sync(allLanes, value, 2 * quarter);
    };
    Vec3<Real> own{};
#pragma unroll
    for (int k = 0; k < targetsPerLane; ++k) {
      const Vec3<Real> whole{overQuarters(sums[k].x), overQuarters(sums[k].y),
                             overQuarters(sums[k].z)};
      if (k == lane / quarter) own = whole;
    }
    return own;
  }

  // Concatenates the runs, and calls visit() with each 32 of their sources in the tile. The last
  // tile is padded with massless ones.
  template <bool withSoftenings, class Visit>
  __device__ __forceinline__ void forEachTile(const SourceRun* runs, int runCount,
                                              Visit visit) const {
    int filled = 0;  // left in the tile by the runs before
    for (int firstRun = 0; firstRun < runCount; firstRun += lanesPerWarp) {
      const SourceRun own = firstRun + lane < runCount ? runs[firstRun + lane] : SourceRun{};
      const int end = inclusiveSumOverWarp(own.count, lane);
      const int total = __shfl_sync(allLanes, end, lanesPerWarp - 1);

      // Lane i loads the tile's i-th source, and finds whose run holds it by a binary search over
      // the lanes.
      const int toPlace = own.first - (end - own.count);
      const auto sourceNumbered = [&](int wanted) {
        int owner = 0;
#pragma unroll
        for (int step = lanesPerWarp / 2; step > 0; step /= 2)
          owner += __shfl_sync(allLanes, end, owner + step - 1) <= wanted ? step : 0;
        const int place = __shfl_sync(allLanes, toPlace, owner) + wanted;
        return wanted >= 0 && wanted < total ? sourceAt<withSoftenings>(place)
                                             : Source{{}, 0, place};
      };
      const int fewest = firstRun + lanesPerWarp < runCount ? lanesPerWarp : 1;
      int start = -filled;
      for (Source source = sourceNumbered(start + lane);;) {
        if (start + lane >= 0) {
          tile.bodies[lane] = source.body;
          if constexpr (withSoftenings) tile.softenings2[lane] = source.softening2;
          if constexpr (potential) tile.places[lane] = source.place;
        }
        filled = total - start;
        if (filled < fewest) break;
        // Software pipelining: the next tile's loads are in flight while this tile is summed.
        start += lanesPerWarp;
        source = sourceNumbered(start + lane);
        __syncwarp();
        visit();
        __syncwarp();
      }
    }
  }

  template <bool withSoftenings>
  __device__ __forceinline__ Source sourceAt(int place) const {
    Source source{*(place >= 0 ? &tree.bodies[place] : &tree.cells[~place].center), 0, place};
    if (withSoftenings && tree.softenings2 != nullptr)
      source.softening2 = place >= 0 ? tree.softenings2[place] : tree.bounds[~place].high.w;
    return source;
  }
};

}  // namespace lockstep::gpu
