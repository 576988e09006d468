// Finds the bodies that may touch, by sorting them into grids.
//
// Each body stands in the grid as a ball that holds it throughout the step. Balls of about one size
// share a level, whose cells are as wide as the largest of them. A body then finds all partners of
// its own size or larger in the 27 cells around it on each level, and a few large bodies do not
// coarsen the grid for many small ones. Nor do a few fast ones: they move up to further levels,
// which share one table and are searched only while they have members.
//
// A level's cells wrap around a table about twice as long as it has bodies, so memory is linear in
// the bodies however they are spread. The table runs along x through bars of 8 × 8 cells, so any
// stretch of it is a compact piece of space. The later stages number bodies by their sorted place,
// their *slot*, which keeps neighbours close in memory.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "sim/core/world.hpp"

namespace lockstep {

struct GridLevel {
  static constexpr std::uint32_t barWidth = 8;
  static constexpr std::uint32_t cellsPerSlice = barWidth * barWidth;
  // With three slices, the 27 cells around any one are distinct.
  static constexpr std::uint32_t fewestCells = 4 * cellsPerSlice;

  double cellsPerLength;
  std::uint32_t firstCell;
  std::uint32_t cells;  // a power of two
  // From bar to bar, in slices. Irrational shares of the table spread the bars evenly.
  std::uint32_t strideY;
  std::uint32_t strideZ;
  bool forFast;

  [[nodiscard]] LOCKSTEP_HD bool holds(double radius) const {
    return 2 * radius * cellsPerLength <= 1;
  }

  [[nodiscard]] LOCKSTEP_HD Vec3<std::uint32_t> coordinatesOf(Vec3d position) const {
    const auto along = [&](double coordinate) {
      // The test keeps the conversion defined for runaway and NaN positions.
      const double cell = std::floor(coordinate * cellsPerLength);
      return static_cast<std::uint32_t>(std::abs(cell) < 1e18 ? static_cast<std::int64_t>(cell)
                                                              : 0);
    };
    return {along(position.x), along(position.y), along(position.z)};
  }

  [[nodiscard]] LOCKSTEP_HD std::uint32_t cellAt(Vec3<std::uint32_t> at) const {
    const std::uint32_t slice = at.x + strideY * (at.y / barWidth) + strideZ * (at.z / barWidth);
    const std::uint32_t cell = slice * cellsPerSlice + at.z % barWidth * barWidth + at.y % barWidth;
    return firstCell + (cell & (cells - 1));
  }
};

// From the finest to the coarsest.
struct GridPlan {
  static constexpr int levelCount = 64;  // each is a bit of a mask

  std::vector<GridLevel> levels;
  std::vector<std::uint8_t> levelAtRest;  // for each body
  std::uint32_t cells = 0;
};
GridPlan planGrid(const World& world);

template <class Real>
struct CellGrid {
  const GridLevel* levels;
  int cellCount;
  int* cellStart;  // in slots; one more entry than there are cells

  std::uint8_t* levelOfBody;
  std::uint32_t* cellOfBody;
  std::uint32_t* cellOfSlot;
  int* bodyOfSlot;
  int* slotOfBody;
  Vec4<Real>* bounds;  // for each slot, its ball's centre and radius

  // Or the last, if none is wide enough.
  [[nodiscard]] LOCKSTEP_HD int levelFor(int levelAtRest, double radius) const {
    int level = levelAtRest;
    if (levels[level].holds(radius)) return level;
    while (level + 1 < GridPlan::levelCount &&
           !(levels[level].forFast && levels[level].holds(radius)))
      ++level;
    return level;
  }

  // Until visit(slot) returns false.
  template <class Visit>
  LOCKSTEP_TASK void forEachSlotNear(Vec3d position, int levelIndex, Visit visit) const {
    const GridLevel level = levels[levelIndex];
    const Vec3<std::uint32_t> middle = level.coordinatesOf(position);
    for (std::uint32_t row = 0; row < 9; ++row) {
      Vec3<std::uint32_t> at = middle + Vec3<std::uint32_t>{row / 3 - 1, ~0U, row % 3 - 1};
      // Three cells along y lie together, unless a bar ends among them.
      for (std::uint32_t left = 3; left > 0;) {
        const std::uint32_t inBar = GridLevel::barWidth - at.y % GridLevel::barWidth;
        const std::uint32_t run = left < inBar ? left : inBar;
        const std::uint32_t cell = level.cellAt(at);
        for (int slot = cellStart[cell], end = cellStart[cell + run]; slot < end; ++slot) {
          if (!visit(slot)) return;
        }
        at.y += run;
        left -= run;
      }
    }
  }
};

}  // namespace lockstep
