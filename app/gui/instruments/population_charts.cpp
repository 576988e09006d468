// Beside the Physics tab's plots: how the bodies' steps or their orbits are distributed.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

// The rest of the column, but for some lines of text.
ImVec2 roomAbove(int lines) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  return {
      room.x,
      std::max(room.y - static_cast<float>(lines) * ImGui::GetTextLineHeightWithSpacing(), em(2))};
}

void drawSteps(const BlockReport& report, const std::optional<ClusterCensus>& cluster) {
  label("steps", dimColor);
  ImGui::SameLine();
  label(fmt::format("{} blocks", report.blocks));
  std::size_t levels = report.bodiesAtLevel.size();
  while (levels > 8 && report.bodiesAtLevel.at(levels - 1) == 0) --levels;
  std::vector<double> heights(levels);
  for (std::size_t n = 0; n < levels; ++n)
    heights[n] = std::log1p(static_cast<double>(report.bodiesAtLevel.at(n)));
  const Plot plot("steps", roomAbove(cluster ? 2 : 0), {0, static_cast<double>(levels)},
                  {0, 1.1 * std::ranges::max(heights) + 1});
  explain(
      "How many bodies have each length of step, from dt at the left to ever shorter ones. The "
      "heights are logarithmic. A block is a moment at which some bodies' steps end.");
  plot.band(std::vector<double>(levels), heights, accentColor);
  for (std::size_t n = 0; n < levels; n += (levels + 3) / 4) {
    plot.text(plot.at(static_cast<double>(n), 0), {0, 1},
              n == 0 ? "dt" : fmt::format("/{}", 1U << n), textColor, true);
  }
  if (!cluster) return;
  label(fmt::format("core {:.3g}, bound mass {:.4g}", cluster->coreRadius, cluster->boundMass));
  explain("The core radius, and the mass of the stars that the cluster's own gravity binds.");
  label(cluster->binaries.empty()
            ? std::string("no hard binaries")
            : fmt::format("{} hard binaries, up to {:.0f} kT", cluster->binaries.size(),
                          cluster->binaries.front().hardness));
  explain(
      "Pairs that are bound by more than kT, which is two thirds of a star's mean kinetic energy.");
}

void drawOrbits(std::vector<Point> orbits) {
  constexpr std::size_t bins = 100;
  label("eccentricity by semi-major axis", dimColor);
  std::ranges::sort(orbits, {}, &Point::x);
  // A few scattered bodies must not squeeze the rest.
  const std::size_t outliers = orbits.size() / 100;
  const double margin =
      0.05 * (orbits.end()[-1 - outliers].x - orbits[outliers].x) + 1e-3 * orbits[outliers].x;
  const Range axes{orbits[outliers].x - margin, orbits.end()[-1 - outliers].x + margin};
  std::erase_if(orbits, [&](Point each) { return each.x < axes.low || each.x >= axes.high; });
  const double top = std::min(roundedUp(std::ranges::max(orbits, {}, &Point::y).y + 1e-3), 1.0);
  const Plot plot("orbits", roomAbove(0), {0, bins}, {0, top});
  explain(
      "Each dot is a bound orbit about the heaviest body. The bars count the orbits at each size.");
  std::vector<double> counts(bins);
  for (Point& orbit : orbits) {
    orbit.x = bins * (orbit.x - axes.low) / axes.length();
    ++counts[std::min(static_cast<std::size_t>(orbit.x), bins - 1)];
  }
  const double tallest = std::ranges::max(counts);
  for (double& count : counts) count *= 0.9 * top / tallest;
  if (orbits.size() > 2 * bins)
    plot.band(std::vector<double>(bins), counts, IM_COL32(110, 160, 255, 70));
  const std::size_t stride = orbits.size() / 3000 + 1;
  const float radius = em(orbits.size() > 2 * bins ? 0.04F : 0.12F);
  for (std::size_t i = 0; i < orbits.size(); i += stride) {
    const glm::vec2 dot = toGlm(plot.at(orbits[i].x, orbits[i].y));
    ImGui::GetWindowDrawList()->AddRectFilled(toImGui(dot - radius), toImGui(dot + radius),
                                              warningColor);
  }
  plot.text(plot.at(0, top), {0, 0}, fmt::format("e {:.2g}", top), dimColor, true);
  plot.text(plot.at(0, 0), {0, 1}, fmt::format("{:.3g}", axes.low), textColor, true);
  plot.text(plot.at(bins, 0), {1, 1}, fmt::format("{:.3g}", axes.high), textColor, true);
}

}  // namespace

void drawPopulation(const SceneReadings& readings) {
  if (!readings.blocks && (!readings.orbits || readings.orbits->empty())) return;
  column("population", 0.27F * ImGui::GetContentRegionAvail().x, [&] {
    readings.blocks ? drawSteps(*readings.blocks, readings.cluster) : drawOrbits(*readings.orbits);
  });
}

}  // namespace lockstep::gui
