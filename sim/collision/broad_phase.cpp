#include "sim/collision/broad_phase.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/parallel.hpp"

namespace lockstep {
namespace {

// The largest radius on each level, in ascending order. Levels are formed from the coarsest down,
// each starting at the largest body not yet assigned.
std::vector<double> largestOfEachLevel(const std::vector<double>& radii) {
  constexpr double sizeRange = 2.5;  // the largest ratio of radii within a level
  constexpr std::size_t mostLevels = 16;
  std::vector<double> largest;
  for (double limit = HUGE_VAL; largest.size() < mostLevels; limit = largest.front() / sizeRange) {
    const double next = positiveRangeOf(static_cast<int>(radii.size()), [&](int i) {
                          return radii[i] < limit ? radii[i] : 0;
                        }).most;
    if (next == 0) break;
    largest.insert(largest.begin(), next);
  }
  return largest.empty() ? std::vector{1.0} : largest;
}

GridLevel levelOf(double largestRadius, std::uint32_t firstCell, std::uint32_t cells,
                  bool forFast) {
  return {1 / (2 * largestRadius),
          firstCell,
          cells,
          static_cast<std::uint32_t>(0.7548776662 * cells / GridLevel::cellsPerSlice),
          static_cast<std::uint32_t>(0.5698402910 * cells / GridLevel::cellsPerSlice),
          forFast};
}

}  // namespace

GridPlan planGrid(const std::vector<double>& radii) {
  const auto count = static_cast<int>(radii.size());
  const std::vector<double> largest = largestOfEachLevel(radii);
  const auto classOf = [&](double radius) {
    return std::ranges::lower_bound(largest, radius) - largest.begin();
  };
  const int points = countWhere(count, [&](int body) { return radii[body] == 0; });
  std::vector<std::uint32_t> members;
  int smaller = points;
  for (const double bound : largest) {
    const int within = countWhere(count, [&](int body) { return radii[body] <= bound; });
    members.push_back(within - std::exchange(smaller, within));
  }

  // A margin, so that a slowly moving body still fits its level's cells.
  constexpr double skin = 1.02;
  GridPlan plan;
  for (std::size_t i = 0; i < largest.size(); ++i) {
    const std::uint32_t cells = std::max(std::bit_ceil(members[i]) * 2, GridLevel::fewestCells);
    plan.levels.push_back(levelOf(skin * largest[i], plan.cells, cells, false));
    plan.cells += cells;
  }
  const std::uint32_t sharedCells =
      std::max(std::bit_ceil(static_cast<std::uint32_t>(count - points)), GridLevel::fewestCells);
  for (double radius = largest.front(); plan.levels.size() < GridPlan::levelCount;) {
    radius *= radius < 4 * largest.front() ? 1.6 : 2.5;
    plan.levels.push_back(levelOf(radius, plan.cells, sharedCells, true));
  }
  plan.cells += sharedCells + (points > 0 ? 1 : 0);
  std::ranges::stable_sort(plan.levels, std::greater{}, &GridLevel::cellsPerLength);

  std::vector<std::uint8_t> levelOfClass;
  for (std::size_t i = 0; i < plan.levels.size(); ++i) {
    if (!plan.levels[i].forFast) levelOfClass.push_back(static_cast<std::uint8_t>(i));
  }
  plan.levelAtRest = tabulate(count, [&](int body) { return levelOfClass[classOf(radii[body])]; });
  return plan;
}

}  // namespace lockstep
