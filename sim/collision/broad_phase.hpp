// The broad phase: finds the bodies that may touch, with a hierarchical spatial hash grid.
//
// Each body enters the grid as a bounding sphere of its motion over the step. Spheres of similar
// size share a level, whose cells are as wide as the largest of them. A body then finds all
// partners of its own size or larger in the 27 cells around it on each level, and a few large
// bodies do not coarsen the grid for many small ones. Fast bodies, whose bounding spheres are
// large, move up to extra levels. Those share one hash table and are searched only while occupied.
//
// A level's cells hash into a table about twice as long as it has bodies, so memory is linear in
// the bodies however they are spread. The hash preserves locality: the table runs along x through
// bars of 8 × 8 cells, one slice of 64 cells after another. Later stages index bodies by their
// position in the sorted order, their *slot*, which keeps neighbours close in memory.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "sim/core/world.hpp"

namespace lockstep {

struct GridLevel {
  static constexpr std::uint32_t barWidth = 8;
  static constexpr std::uint32_t cellsPerSlice = barWidth * barWidth;
  // Enough slices that the 27 cells around any cell hash to distinct entries.
  static constexpr std::uint32_t fewestCells = 4 * cellsPerSlice;

  double cellsPerLength;
  std::uint32_t firstCell;
  std::uint32_t cells;  // a power of two
  // The offsets between neighbouring bars, in slices. They are irrational fractions of the table's
  // length, which spreads the bars evenly.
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

// The grid's levels, from the finest to the coarsest.
struct GridPlan {
  static constexpr int levelCount = 64;  // one for each bit of a mask

  std::vector<GridLevel> levels;
  std::vector<std::uint8_t> levelAtRest;  // for each body
  std::uint32_t cells = 0;
};
// `radii` are those of the bodies' bounding spheres. Point masses have none, and go into one more
// cell at the end, which no search visits.
GridPlan planGrid(const std::vector<double>& radii);

template <class Real>
struct CellGrid {
  const GridLevel* levels;
  const double* margin;  // that the bounding spheres have at most in this step
  int cellCount;
  int* cellStart;  // each cell's first slot, and then the end of the last

  std::uint8_t* levelOfBody;
  std::uint32_t* cellOfBody;
  std::uint32_t* cellOfSlot;
  int* bodyOfSlot;
  int* slotOfBody;
  Vec4<Real>* bounds;  // for each slot, the bounding sphere's centre and radius

  // The cells grow with the margin. Otherwise it would send the largest bodies of a pile up a
  // level, where their slots are far from those of their neighbours.
  [[nodiscard]] LOCKSTEP_HD GridLevel levelAt(int index) const {
    GridLevel level = levels[index];
    if (*margin > 0) level.cellsPerLength /= 1 + std::fmin(4 * *margin * level.cellsPerLength, 0.5);
    return level;
  }

  // The level whose cells hold a bounding sphere of this radius, or the coarsest if none does.
  [[nodiscard]] LOCKSTEP_HD int levelFor(int levelAtRest, double radius) const {
    int level = levelAtRest;
    if (levelAt(level).holds(radius)) return level;
    while (level + 1 < GridPlan::levelCount &&
           !(levels[level].forFast && levelAt(level).holds(radius)))
      ++level;
    return level;
  }

  // Calls visit(first, end) for the runs of slots in the 27 cells around `position`, until it
  // returns false.
  template <class Visit>
  LOCKSTEP_TASK void forEachRunNear(Vec3d position, int levelIndex, Visit visit) const {
    const GridLevel level = levelAt(levelIndex);
    const Vec3<std::uint32_t> middle = level.coordinatesOf(position);
    for (std::uint32_t row = 0; row < 9; ++row) {
      Vec3<std::uint32_t> at = middle + Vec3<std::uint32_t>{row / 3 - 1, ~0U, row % 3 - 1};
      // Three cells along y are contiguous in the table, unless they cross into the next bar.
      for (std::uint32_t left = 3; left > 0;) {
        const std::uint32_t inBar = GridLevel::barWidth - at.y % GridLevel::barWidth;
        const std::uint32_t run = left < inBar ? left : inBar;
        const std::uint32_t cell = level.cellAt(at);
        if (!visit(cellStart[cell], cellStart[cell + run])) return;
        at.y += run;
        left -= run;
      }
    }
  }
};

}  // namespace lockstep
