// A *bundle* is a cell of about two dozen groups. Most of the cells that its groups would accept
// are far from all of them. So one warp first walks the tree for the whole bundle, and adds those
// cells to a shared expansion. Each group then starts from the cells that are left.
#pragma once

#include "gpu/gravity/tree_walk.cuh"

namespace lockstep::gpu {

template <class Real>
struct alignas(16) Bundle {
  tree::LocalExpansion<Real> local;
  Vec3<Real> center;
  Real radius;
  int cellCount;
  int cells[WalkLists::mostRuns];

  int firstGroup;
  SourceRun bodies;

  // The groups then walk from the root.
  __device__ void shareNothing() {
    local = {};
    center = {};
    radius = 0;
    cellCount = 1;
    cells[0] = 0;
  }
};

// For a whole warp.
template <class Real>
__device__ bool areIdle(const tree::Tree<Real>& tree, SourceRun bodies, int lane) {
  return tree.problem.idle != nullptr &&
         __all_sync(allLanes,
                    tree.areIdle(bodies.first + lane, bodies.first + bodies.count, lanesPerWarp));
}

template <class Real>
struct Bundles {
  // In bodies. No two bundles can start within the same `fewest` places, so their places number
  // them, with no counting.
  static constexpr int fewest = 256;
  static constexpr int most = 768;

  int count;  // of numbers; the last is for the groups that are in no bundle
  Bundle<Real>* all;
  int* ofGroup;

  __device__ void assign(const tree::Tree<Real>& tree, int group) const {
    if (group == 0) all[count - 1].shareNothing();
    if (group >= tree.counts->groups) return;
    const int first = tree.groups[group].first;
    SourceRun bodies{0, tree.problem.count};
    for (int children = tree.cells[0].children; bodies.count > most && children != 0;) {
      const int onLeft = tree.cells[children].count;
      const tree::Cell<Real>& cell = tree.cells[children + (first < bodies.first + onLeft ? 0 : 1)];
      bodies = {cell.first, cell.count};
      children = cell.children;
    }
    const int number = bodies.count >= fewest ? bodies.first / fewest : count - 1;
    ofGroup[group] = number;
    if (number == count - 1 || first != bodies.first) return;
    all[number].firstGroup = group;
    all[number].bodies = bodies;
  }

  __device__ __forceinline__ void walk(const tree::Tree<Real>& tree,
                                       const tree::OpeningCriterion<Real>& opening, int number,
                                       int lane, WalkLists& lists) const {
    using tree::OpeningDecision;
    Bundle<Real>& bundle = all[number];
    // A number that is not in use still has what an earlier step left there.
    if (!holds(tree, number, bundle.firstGroup) || areIdle(tree, bundle.bodies, lane)) return;
    const tree::Group<Real> whole = asOneGroup(tree, number, lane);
    WarpWalk<Real> walk(tree, whole, all[count - 1].cells, 1, lane, lists);
    int left = 0;
    const tree::LocalExpansion<Real> local =
        walk.advance(left, [&](const tree::Cell<Real>& cell, int index) -> CellFate {
          const OpeningDecision verdict = opening.firstVerdict(
              tree.problem.law, whole, cell, softenings2Between(tree, whole, index));
          if (verdict == OpeningDecision::expand) return {.expanded = true};
          // A cell that is little larger than the bundle is not opened, since a group may still
          // accept it.
          if (verdict == OpeningDecision::open && cell.radius > Real(1.25) * whole.radius)
            return {.opened = true};
          return {.near = {~index, 1}};
        });
    for (int i = lane; i < left; i += lanesPerWarp) bundle.cells[i] = ~lists.near[i].first;
    if (lane != 0) return;
    if (!walk.done()) return bundle.shareNothing();
    bundle.local = local;
    bundle.center = whole.center;
    bundle.radius = whole.radius;
    bundle.cellCount = left;
  }

 private:
  __device__ bool holds(const tree::Tree<Real>& tree, int number, int group) const {
    return group < tree.counts->groups && ofGroup[group] == number;
  }

  // It takes the smallest of its groups' accelerations, which gives the strictest tolerance.
  __device__ tree::Group<Real> asOneGroup(const tree::Tree<Real>& tree, int number,
                                          int lane) const {
    const auto least = [](Real value) { return reduceWarp(value, lesser<Real>); };
    const auto largest = [](Real value) { return reduceWarp(value, greater<Real>); };
    const Bundle<Real>& bundle = all[number];
    Real acceleration = std::numeric_limits<Real>::max();
    for (int group = bundle.firstGroup + lane; holds(tree, number, group); group += lanesPerWarp)
      acceleration = lesser(acceleration, tree.groups[group].acceleration);

    const auto [first, bodies] = bundle.bodies;
    tree::Bounds<Real> bounds = boundsOf(tree, first, first + 1);
    for (int place = first + lane; place < first + bodies; place += lanesPerWarp)
      bounds.include(boundsOf(tree, place, place + 1));
    const auto [low, high] = bounds;
    bounds = {{least(low.x), least(low.y), least(low.z), least(low.w)},
              {largest(high.x), largest(high.y), largest(high.z), largest(high.w)}};
    Real radius2 = 0;
    for (int place = first + lane; place < first + bodies; place += lanesPerWarp) {
      const Vec3<Real> d = tree.bodies[place].xyz() - bounds.middle();
      radius2 = greater(radius2, dot(d, d));
    }
    return {bounds.middle(), std::sqrt(largest(radius2)), bounds.low.w,
            bounds.high.w,   least(acceleration),         first,
            bodies};
  }
};

}  // namespace lockstep::gpu
