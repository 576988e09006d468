// A sweep's curves, on logarithmic axes.
#include <fmt/core.h>

#include <algorithm>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

ImU32 colorOfCurve(std::size_t index) {
  constexpr std::array<ImU32, 12> colors{
      IM_COL32(150, 160, 180, 255), IM_COL32(96, 170, 255, 255),  IM_COL32(110, 214, 224, 255),
      IM_COL32(104, 208, 144, 255), IM_COL32(190, 220, 100, 255), IM_COL32(240, 200, 90, 255),
      IM_COL32(240, 150, 70, 255),  IM_COL32(238, 130, 190, 255), IM_COL32(180, 140, 255, 255),
      IM_COL32(190, 150, 120, 255), IM_COL32(255, 255, 255, 255), IM_COL32(255, 100, 110, 255)};
  return colors.at(index % colors.size());
}

Point pointOf(const SweepReport& report, const SweepReport::Sample& sample) {
  return {
      std::log2(sample.value),
      std::log10(report.ofGravity ? sample.interactionsPerSecond() / 1e9 : sample.timing.medianMs)};
}

void drawAxes(const Plot& plot, const SweepReport& report, Range x, Range y) {
  for (auto decade = static_cast<int>(std::floor(y.low)); decade <= y.high; ++decade) {
    for (const double step : y.length() < 2 ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0}) {
      const double level = decade + std::log10(step);
      if (level > y.low + 0.15 * y.length() && level < y.high)
        plot.gridLine(level, fmt::format("{:g}", std::pow(10, level)));
    }
  }
  float free = -FLT_MAX;
  for (auto power = static_cast<int>(std::ceil(x.low)); power <= x.high; ++power) {
    plot.marker(power, {}, gridColor);
    const ImVec2 at = plot.at(power, y.low);
    const std::string text = countLabel(std::int64_t{1} << power);
    if (at.x - widthOf(text) / 2 < free) continue;
    plot.text(at, {0.5F, 1}, text, dimColor);
    free = at.x + widthOf(text) / 2 + em(0.6F);
  }
  plot.text(plot.at(x.low + x.length() / 2, y.high), {0.5F, 0},
            fmt::format("{}, by {}", report.ofGravity ? "billion interactions/s" : "ms a step",
                        report.option),
            dimColor, true);
}

void drawSample(const Plot& plot, const SweepReport& report, const SweepReport::Curve& curve,
                const SweepReport::Sample& sample, ImU32 color, bool& pointedAt) {
  const auto [x, y] = pointOf(report, sample);
  const glm::vec2 at = toGlm(plot.at(x, y));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCircleFilled(toImGui(at), em(sample.wrong ? 0.35F : 0.2F),
                       sample.wrong ? errorColor : color);
  if (!sample.timing.reliable()) list.AddCircleFilled(toImGui(at), em(0.12F), wellColor);
  if (pointedAt || !ImGui::IsItemHovered() ||
      glm::distance(at, toGlm(ImGui::GetIO().MousePos)) > em(0.5F))
    return;
  pointedAt = true;
  std::string text = fmt::format("{}, {} {}: {} a step", curve.name, report.option, sample.value,
                                 durationLabel(sample.timing.medianMs));
  if (sample.forceError) text += fmt::format("\nforce error {:.1e}", *sample.forceError);
  readOut(text + (sample.timing.reliable() ? "" : "\nunreliable: " + sample.timing.doubt()));
}

}  // namespace

void drawSweep(const SweepReport& report) {
  Range x{HUGE_VAL, -HUGE_VAL};
  Range y = x;
  std::vector<std::vector<Point>> curves;
  for (const SweepReport::Curve& curve : report.curves) {
    std::vector<Point>& points = curves.emplace_back();
    for (const SweepReport::Sample& sample : curve.samples) {
      const Point point = points.emplace_back(pointOf(report, sample));
      x = {std::min(x.low, point.x - 0.6), std::max(x.high, point.x + 0.3)};
      y = {std::min(y.low, point.y - 0.1), std::max(y.high, point.y + 0.1)};
    }
  }
  if (x.length() < 0) return label("Measuring\u2026", dimColor);
  y = {y.low - 0.12 * y.length(), y.high + 0.1 * y.length()};

  const ImVec2 room = ImGui::GetContentRegionAvail();
  const Plot plot("sweep", {room.x - em(8), room.y}, x, y);
  drawAxes(plot, report, x, y);
  bool pointedAt = false;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    plot.curve(curves[i], colorOfCurve(i));
    for (const SweepReport::Sample& sample : report.curves[i].samples)
      drawSample(plot, report, report.curves[i], sample, colorOfCurve(i), pointedAt);
  }
  ImGui::SameLine();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  column("legend", 0, [&] {
    for (std::size_t i = 0; i < curves.size(); ++i) {
      if (!curves[i].empty()) label(cutToWidth(report.curves[i].name, em(7.2F)), colorOfCurve(i));
    }
  });
  ImGui::PopStyleVar();
}

}  // namespace lockstep::gui
