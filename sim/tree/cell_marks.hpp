// A cut through the tree, for drawing.
#pragma once

#include <algorithm>
#include <array>

#include "sim/core/backend.hpp"
#include "sim/device/atomics.hpp"
#include "sim/tree/tree.hpp"

namespace lockstep::tree {

// The largest cells that hold at most some number of bodies, which is doubled until there are no
// more than `most` cells. `mapping` is in the state's units.
template <class Real, class Executor>
std::vector<CellMark> cellMarks(Executor& executor, Tree<Real> tree, DisplayMapping mapping,
                                int most) {
  const typename Executor::template Buffer<CellMark> buffer(most);
  const typename Executor::template Buffer<std::uint64_t> counter(1);
  CellMark* const marks = buffer.data();
  std::uint64_t* const found = counter.data();
  const int cells = 2 * executor.download(tree.counts, 1).front().leaves;

  for (int largest = 2 * (tree.problem.count / std::max(most, 1)) + 1; most > 0; largest *= 2) {
    executor.upload(found, std::vector<std::uint64_t>(1));
    executor.forEach(cells, [=] LOCKSTEP_TASK(int index) {
      const Cell<Real> cell = tree.cells[index];
      const int pair = index - index % 2;
      const bool parentIsSplit =
          pair == 0 || tree.cells[pair].count + tree.cells[pair + 1].count > largest;
      if (cell.count == 0 || !parentIsSplit || (cell.count > largest && cell.children != 0)) return;
      const auto mapped = [&](Vec4<Real> corner) {
        return (mapping.scale * (corner.xyz().template as<double>() - mapping.origin))
            .template as<float>();
      };
      const auto slot = static_cast<int>(takeTicket(*found));
      if (slot < most)
        marks[slot] = {mapped(tree.bounds[index].low), mapped(tree.bounds[index].high), cell.count};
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
