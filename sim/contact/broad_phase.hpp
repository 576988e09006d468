// Finds the bodies that may touch, by sorting them into a uniform grid.
//
// A cell is as wide as the largest sphere, so a body's partners lie in the 27 cells around it. The
// grid wraps around, which lets a table about the size of the body count cover all of space; and
// with at least 4 cells an axis, those 27 are always distinct.
#pragma once

#include <bit>
#include <cstdint>

#include "sim/core/state_view.hpp"

namespace lockstep {

template <class Real>
struct CellGrid {
  Real cellsPerLength;
  int bitsPerAxis;
  std::uint32_t* cellOfBody;
  std::uint32_t* sortedCells;
  int* sortedBodies;
  int* cellStart;  // into sortedBodies; one more entry than there are cells

  static int bitsFor(int bodies) {
    const auto needed = static_cast<int>(std::bit_width(static_cast<unsigned>(bodies)));
    return std::max(2, divideRoundingUp(needed, 3));
  }

  [[nodiscard]] LOCKSTEP_HD int cellCount() const { return 1 << (3 * bitsPerAxis); }

  // The cell that holds `position`, moved by whole cells.
  [[nodiscard]] LOCKSTEP_HD std::uint32_t cellAt(Vec3<Real> position, int dx = 0, int dy = 0,
                                                 int dz = 0) const {
    return (wrapped(position.z, dz) << bitsPerAxis | wrapped(position.y, dy)) << bitsPerAxis |
           wrapped(position.x, dx);
  }

  template <class Visit>
  LOCKSTEP_TASK void forEachBodyNear(Vec3<Real> position, Visit visit) const {
    for (int around = 0; around < 27; ++around) {
      const std::uint32_t cell =
          cellAt(position, around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1);
      for (int i = cellStart[cell]; i < cellStart[cell + 1]; ++i) visit(sortedBodies[i]);
    }
  }

 private:
  [[nodiscard]] LOCKSTEP_HD std::uint32_t wrapped(Real coordinate, int offset) const {
    // The clamp keeps the conversion defined for runaway and NaN positions.
    const Real cell = std::floor(coordinate * cellsPerLength);
    const int whole = std::abs(cell) < Real(1e9) ? static_cast<int>(cell) : 0;
    return static_cast<std::uint32_t>(whole + offset) & ((1U << bitsPerAxis) - 1);
  }
};

template <class Real, class Executor>
void sortIntoCells(Executor& executor, StateView<Real> state, CellGrid<Real> grid) {
  executor.forEach(state.count, [=] LOCKSTEP_TASK(int body) {
    grid.cellOfBody[body] = grid.cellAt(state.now.position[body].xyz());
  });
  executor.sort(grid.cellOfBody, grid.sortedCells, grid.sortedBodies, state.count,
                3 * grid.bitsPerAxis);
  executor.forEach(grid.cellCount() + 1, [=] LOCKSTEP_TASK(int cell) {
    grid.cellStart[cell] =
        lowerBound(grid.sortedCells, 0, state.count, static_cast<std::uint32_t>(cell));
  });
}

}  // namespace lockstep
