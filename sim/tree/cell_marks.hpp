// A cut through the tree, for drawing.
#pragma once

#include <algorithm>
#include <array>

#include "sim/core/backend.hpp"
#include "sim/device/atomics.hpp"
#include "sim/tree/tree.hpp"

namespace lockstep::tree {

// The cells at one level, and the leaves above it. With no level, the largest cells that hold at
// most `largest` bodies.
template <class Real>
struct TreeCut {
  Tree<Real> tree;
  CellChoice choice;
  int largest;

  // A cell is in the cut if the way down from the root, towards its first body, stops at it.
  [[nodiscard]] LOCKSTEP_HD bool has(int index) const {
    const int first = tree.cells[index].first;
    int at = 0;
    for (int level = 0; tree.cells[at].children != 0; ++level) {
      if (choice.level > 0 ? level == choice.level : tree.cells[at].count <= largest) break;
      at = tree.cells[at].children;
      if (first >= tree.cells[at + 1].first) ++at;
    }
    return at == index && tree.cells[at].count > 0;
  }

  // Flattens the bounds onto the slice, and returns false if it misses them.
  LOCKSTEP_HD bool slices(Bounds<Real>& bounds) const {
    const auto cutAt = [](Real plane, Real& low, Real& high) {
      const bool cuts = low <= plane && plane <= high;
      low = high = plane;
      return cuts;
    };
    const Vec4<Real> center = tree.cells[0].center;
    switch (choice.slice) {
      case CellChoice::Slice::x:
        return cutAt(center.x, bounds.low.x, bounds.high.x);
      case CellChoice::Slice::y:
        return cutAt(center.y, bounds.low.y, bounds.high.y);
      case CellChoice::Slice::z:
        return cutAt(center.z, bounds.low.z, bounds.high.z);
      default:
        return true;
    }
  }
};

// The cut is made coarser until it has no more than `choice.most` cells. Without a slice, they hold
// every body once. `mapping` is in the state's units.
template <class Real, class Executor>
std::vector<CellMark> cellMarks(Executor& executor, Tree<Real> tree, DisplayMapping mapping,
                                CellChoice choice) {
  const int most = choice.most;
  const typename Executor::template Buffer<CellMark> buffer(most);
  const typename Executor::template Buffer<std::uint64_t> counter(1);
  CellMark* const marks = buffer.data();
  std::uint64_t* const found = counter.data();
  const int cells = 2 * executor.download(tree.counts, 1).front().leaves;
  // A slice has about one cell in eight.
  const int wanted = std::max(most, 1) * (choice.slice == CellChoice::Slice::off ? 1 : 8);
  TreeCut<Real> cut{tree, choice, 2 * (tree.problem.count / wanted) + 1};
  for (; most > 0; cut.choice.level > 0 ? --cut.choice.level : cut.largest *= 2) {
    executor.upload(found, std::vector<std::uint64_t>(1));
    executor.forEach(cells, [=] LOCKSTEP_TASK(int index) {
      Bounds<Real> bounds = tree.bounds[index];
      if (!cut.slices(bounds) || !cut.has(index)) return;
      const auto mapped = [&](Vec4<Real> corner) {
        return (mapping.scale * (corner.xyz().template as<double>() - mapping.origin))
            .template as<float>();
      };
      const auto slot = static_cast<int>(takeTicket(*found));
      if (slot < most)
        marks[slot] = {mapped(bounds.low), mapped(bounds.high), tree.cells[index].count};
    });
    const auto count = static_cast<int>(executor.download(found, 1).front());
    if (count > most) continue;
    // Sorted, because the order in which threads found the cells would change the picture's last
    // bits.
    std::vector<CellMark> result = executor.download(marks, count);
    const auto bitsOf = [](const CellMark& mark) {
      return std::bit_cast<std::array<int, 7>>(mark);
    };
    std::sort(result.begin(), result.end(),
              [&](const CellMark& a, const CellMark& b) { return bitsOf(a) < bitsOf(b); });
    return result;
  }
  return {};
}

}  // namespace lockstep::tree
