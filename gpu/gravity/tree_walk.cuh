// Warp-cooperative tree traversal, for one group of targets. It alternates between two phases, each
// with a lane for each cell:
//
//   opening test  Up to 16 pairs of siblings come off a stack, and warp ballots sort them into
//                 lists.
//   far field     Once 32 accepted cells are queued, each lane adds one to its own part of the
//                 group's local expansion.
//
// A far cell is thus computed once for the group, and not once for each body. Every order is fixed,
// so the results are deterministic.
#pragma once

#include "gpu/runtime/warp.cuh"
#include "sim/tree/opening.hpp"

namespace lockstep::gpu {

// A range of the sorted bodies. A negative `first` stands for the cell ~first as a whole.
struct alignas(8) SourceRun {
  int first = 0;
  int count = 0;
};

struct WalkLists {
  static constexpr int stackSize = 512;
  static constexpr int mostRuns = 224;

  SourceRun near[mostRuns];
  int farCells[2 * lanesPerWarp];
  int pairs[stackSize];
};

// What becomes of one cell. With none of these, it is dropped.
struct CellFate {
  bool opened = false;
  bool expanded = false;
  SourceRun near{};
};

template <class Real>
class WarpWalk {
 public:
  // It starts from these cells.
  __device__ WarpWalk(const tree::Tree<Real>& tree, const tree::Group<Real>& group,
                      const int* cells, int cellCount, int lane, WalkLists& lists)
      : tree_(tree), group_(group), cells_(cells), lists_(lists), lane_(lane), unseen_(cellCount) {}

  [[nodiscard]] __device__ bool done() const { return top_ == 0 && unseen_ == 0; }

  // Walks on until it is done, or the near list is full. That has `nearCount` runs before and
  // after. Returns the local expansion of the cells that it accepted, in every lane.
  template <class Decide>
  __device__ __forceinline__ tree::LocalExpansion<Real> advance(int& nearCount, Decide decide) {
    tree::LocalExpansion<Real> local{};
    int farCount = 0;
    for (bool goesOn = true; goesOn;) {
      testCells(nearCount, farCount, decide);
      goesOn = !done() && nearCount + lanesPerWarp <= WalkLists::mostRuns;
      while (farCount >= (goesOn ? lanesPerWarp : 1)) expandCells(farCount, local);
    }
    __syncwarp();
    return summedOverWarp(local);
  }

 private:
  __device__ __forceinline__ tree::LocalExpansion<Real> summedOverWarp(
      tree::LocalExpansion<Real> local) const {
    constexpr int first = tree::localTerms - lanesPerWarp;
    Real last[lanesPerWarp];
#pragma unroll
    for (int k = 0; k < lanesPerWarp; ++k) last[k] = local.terms[first + k];
    const Real own = scatterSumsOverWarp(last, lane_);
#pragma unroll
    for (int k = 0; k < tree::localTerms; ++k)
      local.terms[k] =
          k < first ? sumOverWarp(local.terms[k]) : __shfl_sync(allLanes, own, k - first);
    return local;
  }

  // Warp-level stream compaction: appends the values of the lanes that have one, in lane order.
  template <class T>
  __device__ __forceinline__ void append(T* list, int& count, bool has, T value) const {
    const unsigned lanes = __ballot_sync(allLanes, has);
    if (has) list[count + __popc(lanes & ((1U << lane_) - 1))] = value;
    count += __popc(lanes);
  }

  template <class Decide>
  __device__ __forceinline__ void testCells(int& nearCount, int& farCount, Decide decide) {
    // When the stack is nearly full, pop one pair at a time. That is a depth-first traversal, which
    // grows the stack by at most one entry for each level.
    const bool roomy = top_ <= WalkLists::stackSize - tree::deepestLevel - lanesPerWarp;
    const int pairs = roomy ? lesser(top_, lanesPerWarp / 2) : 1;
    // The lanes that are left over take cells from the start.
    const int fresh = roomy ? lesser(unseen_, lanesPerWarp - 2 * pairs) : 0;
    top_ -= pairs;
    unseen_ -= fresh;
    __syncwarp();
    CellFate fate;
    int index = 0;
    int children = 0;
    if (lane_ < 2 * pairs + fresh) {
      index = lane_ < 2 * pairs ? lists_.pairs[top_ + lane_ / 2] + lane_ % 2
                                : cells_[unseen_ + lane_ - 2 * pairs];
      const tree::Cell<Real> cell = tree_.cells[index];
      fate = decide(cell, index);
      children = cell.children;
    }
    __syncwarp();
    append(lists_.pairs, top_, fate.opened, children);
    append(lists_.farCells, farCount, fate.expanded, index);
    append(lists_.near, nearCount, fate.near.count > 0, fate.near);
  }

  __device__ __forceinline__ void expandCells(int& farCount, tree::LocalExpansion<Real>& local) {
    const int taken = lesser(farCount, int{lanesPerWarp});
    farCount -= taken;
    __syncwarp();
    if (lane_ < taken) {
      const int index = lists_.farCells[farCount + lane_];
      const tree::Cell<Real> cell = tree_.cells[index];
      addField(local, group_.radius,
               {group_.center - cell.center.xyz(), cell.center.w, cell.radius,
                farSoftening2(tree_, group_, index)},
               tree::Moments<Real>(tree_.moments[index]));
    }
  }

  const tree::Tree<Real>& tree_;
  const tree::Group<Real>& group_;
  const int* cells_;
  WalkLists& lists_;
  int lane_;

  // These are the same in all lanes.
  int unseen_;
  int top_ = 0;
};

}  // namespace lockstep::gpu
