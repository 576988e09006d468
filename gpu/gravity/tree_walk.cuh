// Warp-cooperative tree traversal: one warp serves up to 32 bodies of a group, in three phases.
//
//   opening test  a lane for each cell. Up to 16 pairs of siblings come off a stack, and warp
//                 ballots sort them into the lists.
//   far field     a lane for each cell. Once 32 are queued, each lane adds one to its own part of
//                 the group's local expansion.
//   near field    a lane for each target. Once 32 sources are queued in a shared-memory tile, they
//                 are summed as in `tiled`.
//
// A far cell is thus computed once for the group, and not once for each body. No interaction list
// goes to global memory, and every order is fixed, so the results are deterministic.
#pragma once

#include "gpu/runtime/warp.cuh"
#include "sim/tree/opening.hpp"

namespace lockstep::gpu {

template <class Real>
struct alignas(16) WalkLists {
  static constexpr int stackSize = 512;

  Vec4<Real> tile[lanesPerWarp];
  Real softenings2[lanesPerWarp];
  int places[lanesPerWarp];  // sorted indices, so that a body can skip its own potential
  int farCells[2 * lanesPerWarp];
  int pairs[stackSize];
};

template <class Real, bool potential>
class WarpWalk {
 public:
  __device__ WarpWalk(const tree::Tree<Real>& tree, const tree::OpeningCriterion<Real>& opening,
                      const tree::Group<Real>& group, int firstTarget, int lane,
                      WalkLists<Real>& lists)
      : tree_(tree),
        opening_(opening),
        group_(group),
        lists_(lists),
        lane_(lane),
        isTarget_(firstTarget + lane < group.count),
        place_(group.first + (isTarget_ ? firstTarget + lane : 0)),
        target_(tree.bodies[place_].xyz()),
        softening2_(tree.softening2At(place_)) {}

  __device__ __forceinline__ void run() {
    __syncwarp();
    if (lane_ == 0) lists_.pairs[0] = 0;
    // The first round tests only the root, on two lanes, so the last lane is free to queue the
    // group's own bodies.
    Run sources = lane_ == lanesPerWarp - 1 ? Run{group_.first, group_.count} : Run{};
    while (top_ > 0) {
      testCells(sources);
      sumSources(sources);
      while (farCount_ >= (top_ > 0 ? lanesPerWarp : 1)) expandCells();
      sources = {};
    }
    finish();
  }

 private:
  // A range of the sorted bodies. A negative `first` stands for the cell ~first as a point mass.
  struct Run {
    int first = 0;
    int count = 0;
  };

  struct Source {
    Vec4<Real> body;
    Real softening2;
    int place;
  };

  // Warp-level stream compaction: appends the values of the lanes that have one, in lane order.
  __device__ __forceinline__ void append(int* list, int& count, bool has, int value) const {
    const unsigned lanes = __ballot_sync(allLanes, has);
    if (has) list[count + __popc(lanes & ((1U << lane_) - 1))] = value;
    count += __popc(lanes);
  }

  __device__ __forceinline__ void testCells(Run& sources) {
    using tree::OpeningDecision;
    // When the stack is nearly full, pop one pair at a time. That is a depth-first traversal, which
    // grows the stack by at most one entry for each level.
    constexpr int roomy = WalkLists<Real>::stackSize - tree::deepestLevel - lanesPerWarp;
    const int taken = top_ <= roomy ? lesser(top_, lanesPerWarp / 2) : 1;
    top_ -= taken;
    __syncwarp();
    OpeningDecision verdict = OpeningDecision::skip;
    int index = 0;
    int children = 0;
    if (lane_ < 2 * taken) {
      index = lists_.pairs[top_ + lane_ / 2] + lane_ % 2;
      const tree::Cell<Real> cell = tree_.cells[index];
      verdict = opening_.judge(tree_, group_, cell, index);
      children = cell.children;
      if (verdict == OpeningDecision::sum) sources = {cell.first, cell.count};
      if (verdict == OpeningDecision::point) sources = {~index, 1};
    }
    __syncwarp();
    append(lists_.pairs, top_, verdict == OpeningDecision::open, children);
    append(lists_.farCells, farCount_, verdict == OpeningDecision::expand, index);
  }

  __device__ __forceinline__ void expandCells() {
    const int taken = lesser(farCount_, int{lanesPerWarp});
    farCount_ -= taken;
    __syncwarp();
    if (lane_ < taken) {
      const int index = lists_.farCells[farCount_ + lane_];
      const tree::Cell<Real> cell = tree_.cells[index];
      addField(local_, group_.radius,
               {group_.center - cell.center.xyz(), cell.center.w, cell.radius,
                farSoftening2(tree_, group_, index)},
               tree::Moments<Real>(tree_.moments[index]));
    }
  }

  // Concatenates the lanes' ranges of sources with a warp prefix sum, and sums them tile by tile.
  __device__ __forceinline__ void sumSources(Run own) {
    if (top_ > 0 && __ballot_sync(allLanes, own.count > 0) == 0) return;
    int end = own.count;
#pragma unroll
    for (int distance = 1; distance < lanesPerWarp; distance *= 2) {
      const int earlier = __shfl_up_sync(allLanes, end, distance);
      if (lane_ >= distance) end += earlier;
    }
    const int total = __shfl_sync(allLanes, end, lanesPerWarp - 1);

    // Lane i loads the tile's i-th source, and finds whose range holds it by a binary search over
    // the lanes. The tile's first `filled_` entries are left from the previous call.
    const int toPlace = own.first - (end - own.count);
    const auto sourceNumbered = [&](int wanted) {
      int owner = 0;
#pragma unroll
      for (int step = lanesPerWarp / 2; step > 0; step /= 2)
        owner += __shfl_sync(allLanes, end, owner + step - 1) <= wanted ? step : 0;
      const int place = __shfl_sync(allLanes, toPlace, owner) + wanted;
      return wanted >= 0 && wanted < total ? sourceAt(place) : Source{{}, 0, place};
    };
    int start = -filled_;
    for (Source source = sourceNumbered(start + lane_);;) {
      if (start + lane_ >= 0) {
        lists_.tile[lane_] = source.body;
        lists_.softenings2[lane_] = source.softening2;
        if constexpr (potential) lists_.places[lane_] = source.place;
      }
      filled_ = total - start;
      if (filled_ < (top_ > 0 ? lanesPerWarp : 1)) return;
      // Software pipelining: the next tile's loads are in flight while this tile is summed.
      start += lanesPerWarp;
      source = sourceNumbered(start + lane_);
      __syncwarp();
      sumTile();
      __syncwarp();
    }
  }

  __device__ __forceinline__ Source sourceAt(int place) const {
    Source source{place >= 0 ? tree_.bodies[place] : tree_.cells[~place].center, 0, place};
    if (tree_.softenings2 != nullptr)
      source.softening2 = place >= 0 ? tree_.softenings2[place] : tree_.bounds[~place].high.w;
    return source;
  }

  __device__ __forceinline__ void sumTile() {
    if (tree_.problem.law == SofteningLaw::spline) {
      sumTile<SofteningLaw::spline, true>();
    } else if (potential || tree_.softenings2 != nullptr) {
      sumTile<SofteningLaw::plummer, true>();
    } else {
      sumTile<SofteningLaw::plummer, false>();
    }
  }

  template <SofteningLaw law, bool ownSoftenings>
  __device__ __forceinline__ void sumTile() {
    constexpr int unrolling = ownSoftenings ? 4 : lanesPerWarp;
    Vec3<Real> sum{};
#pragma unroll unrolling
    for (int j = 0; j < lanesPerWarp; ++j) {
      const Vec4<Real> source = lists_.tile[j];
      const Real softening2 =
          ownSoftenings ? greater(softening2_, lists_.softenings2[j]) : softening2_;
      if constexpr (!potential) {
        addAcceleration<law>(sum, target_, source, softening2);
      } else if (lists_.places[j] != place_) {
        sum.x += source.w * pairPotential<law>(source.xyz() - target_, softening2);
      }
    }
    near_ += sum;
  }

  __device__ __forceinline__ void finish() {
#pragma unroll
    for (int k = potential ? 0 : 1; k < tree::localTerms; ++k)
      local_.terms[k] = sumOverWarp(local_.terms[k]);
    if (!isTarget_) return;
    const Vec3<Real> offset = inverseOrZero(group_.radius) * (target_ - group_.center);
    if constexpr (potential) {
      tree_.storePotential(place_, near_.x + potentialAt(local_, group_.radius, offset));
    } else {
      tree_.problem.store(tree_.bodyAt[place_], near_ + accelerationAt(local_, offset));
    }
  }

  const tree::Tree<Real>& tree_;
  const tree::OpeningCriterion<Real>& opening_;
  const tree::Group<Real>& group_;
  WalkLists<Real>& lists_;
  int lane_;

  bool isTarget_;
  int place_;
  Vec3<Real> target_;
  Real softening2_;

  // The lengths of the lists, which are the same in all lanes.
  int top_ = 1;
  int farCount_ = 0;
  int filled_ = 0;

  tree::LocalExpansion<Real> local_{};
  Vec3<Real> near_{};  // or the potential, in x
};

}  // namespace lockstep::gpu
