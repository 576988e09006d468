#include "sim/collision/broad_phase.hpp"

#include <algorithm>

namespace lockstep {
namespace {

// The largest radius on each level, in ascending order. Levels are formed from the coarsest down,
// each starting at the largest body not yet assigned.
std::vector<double> largestOfEachLevel(const std::vector<double>& radii) {
  constexpr double sizeRange = 2.5;  // the largest ratio of radii within a level
  constexpr std::size_t mostLevels = 16;
  std::vector<double> largest;
  for (double limit = HUGE_VAL; largest.size() < mostLevels; limit = largest.front() / sizeRange) {
    double next = 0;
    for (const double radius : radii) next = radius < limit ? std::max(next, radius) : next;
    if (next == 0) break;
    largest.insert(largest.begin(), next);
  }
  return largest;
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

GridPlan planGrid(const World& world) {
  std::vector<double> radii;
  for (const RigidBody& rigidBody : world.rigidBodies)
    radii.push_back(rigidBody.shape.outerRadius());
  const std::vector<double> largest = largestOfEachLevel(radii);
  const auto classOf = [&](double radius) {
    return std::ranges::lower_bound(largest, radius) - largest.begin();
  };
  std::vector<std::uint32_t> members(largest.size());
  for (const double radius : radii) ++members[classOf(radius)];

  // A margin, so that a slowly moving body still fits its level's cells.
  constexpr double skin = 1.02;
  GridPlan plan;
  for (std::size_t i = 0; i < largest.size(); ++i) {
    const std::uint32_t cells = std::max(std::bit_ceil(members[i]) * 2, GridLevel::fewestCells);
    plan.levels.push_back(levelOf(skin * largest[i], plan.cells, cells, false));
    plan.cells += cells;
  }
  const std::uint32_t sharedCells =
      std::max(std::bit_ceil(static_cast<std::uint32_t>(radii.size())), GridLevel::fewestCells);
  for (double radius = largest.front(); plan.levels.size() < GridPlan::levelCount;) {
    radius *= radius < 4 * largest.front() ? 1.6 : 2.5;
    plan.levels.push_back(levelOf(radius, plan.cells, sharedCells, true));
  }
  plan.cells += sharedCells;
  std::ranges::stable_sort(plan.levels, std::greater{}, &GridLevel::cellsPerLength);

  std::vector<std::uint8_t> levelOfClass;
  for (std::size_t i = 0; i < plan.levels.size(); ++i) {
    if (!plan.levels[i].forFast) levelOfClass.push_back(static_cast<std::uint8_t>(i));
  }
  for (const double radius : radii) plan.levelAtRest.push_back(levelOfClass[classOf(radius)]);
  return plan;
}

}  // namespace lockstep
