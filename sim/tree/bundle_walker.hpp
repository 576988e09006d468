// The CPU's tree traversal. A thread takes one *bundle* at a time, which is the few groups of one
// cell.
//
// Distant cells pass the opening criterion for all those groups, so the bundle first walks the tree
// as if it were one group, and adds such cells to a shared local expansion. Each group then
// continues from the remaining cells, into its own local expansion and a list of near bodies to sum
// directly.
#pragma once

#include <cstring>

#include "sim/tree/level_walk.hpp"

namespace lockstep::tree {

template <class Real>
using Bundle = std::span<const Group<Real>>;

template <class Real>
class BundleWalker {
 public:
  BundleWalker(const Tree<Real>& tree, double theta, bool potential)
      : tree_(tree), opening_(theta, tree.problem.count), potential_(potential) {}

  void run(Bundle<Real> bundle) {
    if (tree_.areIdle(bundle.front().first, bundle.back().first + bundle.back().count)) return;
    const Group<Real> whole = asOneGroup(bundle);
    const LocalExpansion<Real> shared = walkTogether(whole);
    for (const Group<Real>& group : bundle) {
      const int end = group.first + group.count;
      if (tree_.areIdle(group.first, end)) continue;
      // A group exceeds one TargetBlock only if leaves were joined: see Construction::listStarts.
      for (int first = group.first; first < end; first += TargetBlock<Real>::capacity) {
        TargetBlock<Real> targets(sorted(first, std::min(first + TargetBlock<Real>::capacity, end)),
                                  tree_.problem.softening2);
        work_.addFarField(targets, whole, shared, potential_);
        work_.addFarField(targets, group, walkAlone(group, targets), potential_);
        if (potential_) {
          finishPotentials(group, targets, first);
        } else {
          finishAccelerations(group, targets, first);
        }
      }
    }
  }

 private:
  [[nodiscard]] SourceSpan<Real> sorted(int first, int end) const {
    return SourceSpan<Real>{tree_.bodies, tree_.softenings2, tree_.problem.count}.part(first, end);
  }

  // The bundle takes the smallest of its groups' accelerations, which gives the strictest
  // tolerance.
  [[nodiscard]] Group<Real> asOneGroup(Bundle<Real> bundle) const {
    const int first = bundle.front().first;
    const int end = bundle.back().first + bundle.back().count;
    const Bounds<Real> bounds = boundsOf(tree_, first, end);
    return {.center = bounds.middle(),
            .radius = radiusOf(tree_, first, end, bounds.middle()),
            .leastSoftening2 = bounds.low.w,
            .mostSoftening2 = bounds.high.w,
            .acceleration = std::ranges::min(bundle, {}, &Group<Real>::acceleration).acceleration,
            .first = first,
            .count = end - first};
  }

  // A cell that is smaller than the bundle is not opened, since a single group may still accept it.
  LocalExpansion<Real> walkTogether(const Group<Real>& whole) {
    constexpr std::array root{0};
    left_.clear();
    return walk_.run(whole, root, [&] {
      for (const int cell : walk_.judged(OpeningDecision::open)) {
        if (tree_.cells[cell].radius > whole.radius) {
          walk_.open(cell);
        } else {
          left_.push_back(cell);
        }
      }
      for (const OpeningDecision verdict :
           {OpeningDecision::sum, OpeningDecision::point, OpeningDecision::skip})
        std::ranges::copy(walk_.judged(verdict), std::back_inserter(left_));
    });
  }

  LocalExpansion<Real> walkAlone(const Group<Real>& group, const TargetBlock<Real>& targets) {
    nearCount_ = 0;
    return walk_.run(group, left_, [&] {
      for (const int cell : walk_.judged(OpeningDecision::open)) walk_.open(cell);
      for (const int cell : walk_.judged(OpeningDecision::sum)) listLeaf(tree_.cells[cell]);
      for (const int index : walk_.judged(OpeningDecision::point)) {
        const Cell<Real>& cell = tree_.cells[index];
        const Real nearest2 = work_.nearest2(targets, cell.center.xyz());
        if (opening_.admitsPointAt(nearest2, tree_, group, index)) {
          listNear({&cell.center, &tree_.bounds[index].high.w, 1});
        } else if (cell.children == 0) {
          listLeaf(cell);
        } else {
          walk_.open(index);
        }
      }
    });
  }

  // Copies a full leaf's worth of bodies and drops the excess, because a copy of fixed length has
  // no branch to mispredict.
  void listLeaf(const Cell<Real>& leaf) {
    if (leaf.count > largestLeaf || leaf.first + largestLeaf > tree_.problem.count)
      return listNear(sorted(leaf.first, leaf.first + leaf.count));
    listNear(sorted(leaf.first, leaf.first + largestLeaf));
    nearCount_ -= largestLeaf - leaf.count;
  }

  LOCKSTEP_INLINED void listNear(SourceSpan<Real> sources) {
    const int first = std::exchange(nearCount_, nearCount_ + sources.count);
    if (nearCount_ > std::ssize(near_)) {
      near_.resize(2 * nearCount_);
      nearSoftenings2_.resize(near_.size());
    }
    std::memcpy(&near_[first], sources.bodies, sources.count * sizeof(Vec4<Real>));
    if (tree_.softenings2 != nullptr)
      std::memcpy(&nearSoftenings2_[first], sources.softenings2, sources.count * sizeof(Real));
  }

  [[nodiscard]] SourceSpan<Real> near() const {
    return {near_.data(), tree_.softenings2 != nullptr ? nearSoftenings2_.data() : nullptr,
            nearCount_};
  }

  // The targets start at `first` of the sorted bodies.
  void finishAccelerations(const Group<Real>& group, TargetBlock<Real>& targets, int first) {
    listNear(sorted(group.first, group.first + group.count));
    work_.addNearAccelerations(targets, near(), tree_.problem.law);
    for (int i = 0; i < targets.count; ++i)
      tree_.problem.store(tree_.bodyAt[first + i], targets.acceleration(i));
  }

  void finishPotentials(const Group<Real>& group, TargetBlock<Real>& targets, int first) const {
    const SofteningLaw law = tree_.problem.law;
    for (const SourceSpan<Real>& sources :
         {near(), sorted(group.first, first),
          sorted(first + targets.count, group.first + group.count)})
      addPotentials(targets, sources, law);
    targets.addOwnPotentials(tree_.bodies + first, law, 1);
    for (int i = 0; i < targets.count; ++i) tree_.storePotential(first + i, targets.potential[i]);
  }

  const Tree<Real>& tree_;
  OpeningCriterion<Real> opening_;
  bool potential_;
  LaneWork<Real> work_ = LaneWork<Real>::widest();
  LevelWalk<Real> walk_{tree_, opening_};
  std::vector<int> left_;  // the cells that the bundle's walk leaves for its groups
  std::vector<Vec4<Real>> near_;
  std::vector<Real> nearSoftenings2_;
  int nearCount_ = 0;
};

}  // namespace lockstep::tree
