// Owns the arrays behind a Tree, and rebuilds it from the positions. Building only enqueues work.
//
// Sorted keys define a binary radix tree, in which each gap between two neighbouring keys splits
// one cell. So the build needs no top-down pass. Every gap decides independently whether its cell
// is too large for a leaf, and then every leaf climbs towards the root, as in Apetrei's (2014)
// bottom-up construction of a BVH.
#pragma once

#include "sim/core/arena.hpp"
#include "sim/device/atomics.hpp"
#include "sim/tree/keys.hpp"
#include "sim/tree/opening.hpp"

namespace lockstep::tree {

template <class Real>
struct Construction {
  static constexpr std::int64_t startsLeaf = 1;
  static constexpr std::int64_t startsGroup = std::int64_t{1} << 32;
  static constexpr int nobody = -1;

  Tree<Real> tree;
  int largestGroup;
  int mostLeaves;
  KeyGrid<Real>* grid;
  std::uint64_t* keys;
  std::int64_t* starts;  // the two flags for each place, and then their prefix sums
  int* leafStart;
  int* groupStart;
  int* farLeaf;  // for each gap between leaves: the far end of the child that arrived first

  LOCKSTEP_HD void makeKey(int body) const {
    const ForceProblem<Real>& problem = tree.problem;
    keys[body] = grid->mortonKey(problem.bodies[body].xyz(),
                                 problem.family != nullptr ? problem.family[body] : 0);
    tree.bodyAt[body] = body;
  }

  LOCKSTEP_HD void gather(int place) const {
    const int body = tree.bodyAt[place];
    tree.bodies[place] = tree.problem.bodies[body];
    if (tree.softenings2 != nullptr) tree.softenings2[place] = tree.problem.softenings2[body];
  }

  // Whether a leaf, and whether a group, starts at `place`: it does if the cell that splits there
  // has too many bodies to be one.
  [[nodiscard]] LOCKSTEP_HD std::int64_t flagsAt(int place) const {
    const int count = tree.problem.count;
    if (place == 0 || place == count) return place == 0 ? startsLeaf + startsGroup : 0;
    const int bits = commonPrefixLength(keys, place - 1, place);
    const auto inCell = [&](int other) {
      return other == place || (other < count && commonPrefixLength(keys, other, place) >= bits);
    };
    // Most gaps lie deep within a leaf.
    constexpr int half = largestLeaf / 2;
    if ((place <= half || !inCell(place - half - 1)) && !inCell(place + half)) return 0;
    int first = greater(0, place - largestGroup);
    for (int last = place - 1; first < last;) {
      const int middle = (first + last) / 2;
      if (inCell(middle)) {
        last = middle;
      } else {
        first = middle + 1;
      }
    }
    return (inCell(first + largestLeaf) ? startsLeaf : 0) +
           (inCell(first + largestGroup) ? startsGroup : 0);
  }

  // A fractal distribution of bodies can make more leaves than there is room for. Then several are
  // joined into one, which is also a group.
  LOCKSTEP_HD void listStarts(int place) const {
    const int count = tree.problem.count;
    const auto leaves = static_cast<int>(starts[count] % startsGroup);
    const int joined = divideRoundingUp(leaves, mostLeaves);
    const auto leaf = static_cast<int>(starts[place] % startsGroup);
    const int group =
        joined > 1 ? divideRoundingUp(leaf, joined) : static_cast<int>(starts[place] / startsGroup);
    if (place == count) {
      *tree.counts = {divideRoundingUp(leaves, joined), group};
      leafStart[tree.counts->leaves] = groupStart[group] = count;
      WholeCell<Real>{}.store(tree, 1);
      return;
    }
    const std::int64_t flags = starts[place + 1] - starts[place];
    if (flags == 0 || leaf % joined != 0) return;
    leafStart[leaf / joined] = place;
    farLeaf[leaf / joined] = nobody;
    if (joined > 1 || flags >= startsGroup) groupStart[group] = place;
  }

  // Of the threads of two siblings, the first to arrive stops and the second goes on with the
  // parent. The order of arrival does not affect the result, since parentOf always takes left and
  // then right.
  LOCKSTEP_HD void climbFrom(int leaf) const {
    const int leaves = tree.counts->leaves;
    if (leaf >= leaves) return;
    const auto bitsAt = [&](int gap) {
      return gap == 0 || gap == leaves
                 ? -1
                 : commonPrefixLength(keys, leafStart[gap - 1], leafStart[gap]);
    };
    WholeCell<Real> cell = leafOf(tree, leafStart[leaf], leafStart[leaf + 1]);
    for (int first = leaf, end = leaf + 1; first > 0 || end < leaves;) {
      const bool isLeft = bitsAt(end) > bitsAt(first);
      const int gap = isLeft ? end : first;
      cell.store(tree, 2 * gap + (isLeft ? 0 : 1));
      const int other = exchangeAcquireRelease(farLeaf[gap], isLeft ? first : end);
      if (other == nobody) return;
      (isLeft ? end : first) = other;
      cell = parentOf(tree, 2 * gap);
    }
    cell.store(tree, 0);
  }

  LOCKSTEP_HD void describeGroup(int group) const {
    if (group < tree.counts->groups)
      tree.groups[group] = groupOf(tree, groupStart[group], groupStart[group + 1]);
  }
};

template <class Real, class Executor>
class TreeStore {
 public:
  TreeStore(Executor& executor, const ForceProblem<Real>& problem, int largestGroup)
      : executor_(executor),
        work_{
            .tree = {problem}, .largestGroup = largestGroup, .mostLeaves = problem.count / 8 + 64} {
    Tree<Real>& tree = work_.tree;
    const std::size_t count = problem.count;
    const std::size_t leaves = work_.mostLeaves;
    arena_.allocate(1, tree.counts, work_.grid);
    arena_.allocate(count, tree.bodyAt, tree.bodies, work_.keys, spareOrder_);
    arena_.allocate(problem.softenings2 != nullptr ? count : 0, tree.softenings2);
    arena_.allocate(count + 1, work_.starts);
    arena_.allocate(2 * leaves, tree.cells, tree.moments, tree.bounds);
    arena_.allocate(leaves + 1, tree.groups, work_.leafStart, work_.groupStart, work_.farLeaf);
    build();
  }

  [[nodiscard]] const Tree<Real>& tree() const { return work_.tree; }
  [[nodiscard]] int mostGroups() const { return work_.mostLeaves; }

  void build() {
    const Construction<Real> work = work_;
    const int count = work.tree.problem.count;
    executor_.forEach(3 * KeyGrid<Real>::samplesOf(count), [=] LOCKSTEP_TASK(int task) {
      work.grid->fit(work.tree.problem, task % 3, task / 3);
    });
    executor_.forEach(count, [=] LOCKSTEP_TASK(int body) { work.makeKey(body); });
    // `starts` is not in use yet, so the sort borrows it as its second key buffer.
    executor_.sortInPlace(work.keys, work.tree.bodyAt,
                          reinterpret_cast<std::uint64_t*>(work.starts), spareOrder_, count,
                          3 * bitsPerAxis + familyBits);
    executor_.forEach(count + 1, [=] LOCKSTEP_TASK(int place) {
      if (place < count) work.gather(place);
      work.starts[place] = work.flagsAt(place);
    });
    executor_.exclusiveScan(work.starts, count + 1);
    executor_.forEach(count + 1, [=] LOCKSTEP_TASK(int place) { work.listStarts(place); });
    executor_.forEachUneven(work.mostLeaves, [=] LOCKSTEP_TASK(int leaf) { work.climbFrom(leaf); });
    executor_.forEachUneven(work.mostLeaves,
                            [=] LOCKSTEP_TASK(int group) { work.describeGroup(group); });
  }

 private:
  Executor& executor_;
  Arena<Executor> arena_;
  Construction<Real> work_;
  int* spareOrder_ = nullptr;
};

}  // namespace lockstep::tree
