#include "app/gui/instruments/roofline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

// A name goes beside its point, on a side where it covers no other. Failing that it is a tooltip.
void drawPoints(const Plot& plot, const std::vector<RooflinePoint>& points) {
  const auto placeOfPoint = [&](const RooflinePoint& point) {
    return toGlm(plot.at(std::log10(point.intensity), std::log10(point.flopsPerSecond)));
  };
  std::vector<Box> taken;
  for (const RooflinePoint& point : points) {
    const glm::vec2 at = placeOfPoint(point);
    ImGui::GetWindowDrawList()->AddCircleFilled(toImGui(at), em(point.running ? 0.3F : 0.22F),
                                                point.running ? warningColor : accentColor);
    taken.push_back({at - em(0.2F), glm::vec2(em(0.4F))});
  }
  bool pointedAt = false;
  for (auto point = points.rbegin(); point != points.rend(); ++point) {
    const glm::vec2 at = placeOfPoint(*point);
    if (ImGui::IsItemHovered() && glm::distance(at, toGlm(ImGui::GetIO().MousePos)) < em(0.5F) &&
        !std::exchange(pointedAt, true))
      readOut(fmt::format("{}: {}", point->kernel, flopsText(point->flopsPerSecond)));
    const std::string name = cutToWidth(point->kernel, em(9));
    const glm::vec2 size{widthOf(name), em(0.8F)};
    const float gap = em(0.45F);
    for (const glm::vec2 offset :
         {glm::vec2(gap, -size.y / 2), glm::vec2(-gap - size.x, -size.y / 2),
          glm::vec2(gap, size.y / 4), glm::vec2(-gap - size.x, size.y / 4),
          glm::vec2(-size.x / 2, gap), glm::vec2(-size.x / 2, -gap - size.y)}) {
      const Box box{at + offset, size};
      const auto covers = [&](const Box& other) {
        return glm::all(glm::lessThan(box.corner, other.corner + other.size)) &&
               glm::all(glm::lessThan(other.corner, box.corner + box.size));
      };
      if (std::ranges::any_of(taken, covers)) continue;
      taken.push_back(box);
      plot.text(toImGui(box.corner + size / 2.0F), {0.5F, 0.5F}, name,
                point->running ? warningColor : accentColor);
      break;
    }
  }
}

}  // namespace

std::vector<RooflinePoint> rooflinePoints(const PanelContext& context) {
  const Status& status = context.status;
  const Settings& now = status.plan.settings;
  std::vector<RooflinePoint> points;
  // A later measurement of a kernel replaces an earlier one.
  const auto add = [&](const std::string& kernel, const std::optional<KernelFacts>& facts,
                       double ms) {
    if (!facts || ms <= 0 || facts->flops <= 0) return;
    std::erase_if(points, [&](const RooflinePoint& each) { return each.kernel == kernel; });
    points.push_back({kernel, facts->intensity(), 1e3 * facts->flops / ms, kernel == now.kernel});
  };
  const ComparisonReport& compared = status.comparison;
  if (compared.option == "kernel" && compared.platform == status.plan.platform &&
      compared.precision == now.precision) {
    for (const ComparisonReport::Row& row : compared.rows)
      add(row.value, row.facts, row.timing.medianMs);
  }
  const Scoreboard& board = context.history.scoreboard();
  for (const Score& score : board.scores(0)) {
    const Configuration& setup = board[score.configuration];
    if (setup["backend"] == status.plan.platform->name() &&
        setup["precision"] == nameOf(now.precision) &&
        setup["bodies"] == std::to_string(status.workload.bodies))
      add(setup["kernel"], board.factsOf(score.configuration), score.stepMs);
  }
  add(now.kernel, status.kernel, context.history.medianMsPerStep(currentFrames(context)));
  return points;
}

std::string flopsText(double perSecond) {
  return perSecond < 0.9995e12 ? fmt::format("{:.3g} GFLOP/s", perSecond / 1e9)
                               : fmt::format("{:.3g} TFLOP/s", perSecond / 1e12);
}

// Both axes are logarithmic, so the bandwidth limit is a straight line.
void drawRoofline(const std::vector<RooflinePoint>& points, double peak, double bandwidth) {
  const double ridge = std::log10(peak / bandwidth);
  const double top = std::log10(peak);
  Range x{ridge - 1.5, ridge + 2.2};
  Range y{top - 1.5, top + 0.3};
  for (const RooflinePoint& point : points) {
    const double intensity = std::log10(point.intensity);
    x = {std::min(x.low, intensity - 0.3), std::max(x.high, intensity + 0.9)};
    y.low = std::min(y.low, std::log10(point.flopsPerSecond) - 0.35);
  }
  const Plot plot("roofline", ImGui::GetContentRegionAvail(), x, y);
  explain(
      "The roofline bounds a kernel's speed. The slope is the memory bandwidth and the flat part "
      "is the peak multiply-add rate, both measured on this machine. A kernel whose data stays in "
      "cache can exceed the slope. Each kernel that you have run or compared keeps its point.");

  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (auto decade = static_cast<int>(std::ceil(x.low)); decade < x.high; ++decade) {
    list.AddLine(plot.at(decade, y.high), plot.at(decade, y.low), gridColor);
    plot.text(plot.at(decade, y.low), {0, 1}, fmt::format("{:g}", std::pow(10, decade)), dimColor);
  }
  const ImVec2 bottomRight = plot.at(x.high, y.low);
  plot.text({bottomRight.x, bottomRight.y - em(1)}, {1, 1}, "FLOP/B", dimColor);
  for (auto decade = static_cast<int>(std::ceil(y.low)); decade < y.high; ++decade) {
    plot.gridLine(decade, {});
    const ImVec2 end = plot.at(x.high, decade);
    if (decade < top && end.y < bottomRight.y - em(3))
      plot.text(end, {1, 0}, flopsText(std::pow(10, decade)), dimColor);
  }
  const double start = std::max(x.low, ridge - (top - y.low));
  const std::array roof{plot.at(start, top - (ridge - start)), plot.at(ridge, top),
                        plot.at(x.high, top)};
  list.AddPolyline(roof.data(), roof.size(), textColor, 0, em(0.11F));
  plot.text(plot.at(x.high, top), {1, 1.1F}, flopsText(peak), textColor);
  plot.text(plot.at(ridge - 0.45, top - 0.3), {1, 0.8F},
            fmt::format("{:.0f} GB/s", bandwidth / 1e9), textColor);
  drawPoints(plot, points);
}

}  // namespace lockstep::gui
