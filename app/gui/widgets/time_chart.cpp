#include "app/gui/widgets/time_chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

void include(Range& range, double value) {
  range = {std::min(range.low, value), std::max(range.high, value)};
}

// Extends both ends by `share` of the range's length. The result is never empty.
Range padded(Range range, double share) {
  if (range.length() < 0) return {0, 1};
  const double size = range.length() > 0 ? range.length()
                      : range.low != 0   ? std::abs(range.low)
                                         : 1;
  return {range.low - share * size, range.high + share * size};
}

std::string chartNumber(double value, int digits) {
  const bool tiny = value != 0 && std::abs(value) < 0.01;
  return tiny ? fmt::format("{:.{}e}", value, digits - 1) : fmt::format("{:.{}g}", value, digits);
}

// The title, and then as many of the row's values as fit.
void drawChartHeading(const TimeChart& chart, std::size_t row, float width) {
  const float end = ImGui::GetCursorScreenPos().x + width;
  label(chart.title, dimColor);
  for (const TimeCurve& curve : chart.curves) {
    const std::string text = curve.name + chartNumber(curve.values[row], chart.digits);
    if (ImGui::GetItemRectMax().x + em(0.6F) + ImGui::CalcTextSize(text.c_str()).x > end) break;
    ImGui::SameLine(0, em(0.6F));
    label(text, curve.color);
  }
}

// As many as fit, in a line that starts at `place` and lies below it.
void drawAverages(const TimeChart& chart, const Plot& plot, ImVec2 place, float end) {
  const auto write = [&](const std::string& text, ImU32 color) {
    if (place.x + widthOf(text) + em(0.4F) <= end) plot.text(place, {0, 0}, text, color, true);
    place.x += widthOf(text) + em(0.5F);
  };
  write("average", dimColor);
  for (const TimeCurve& curve : chart.curves)
    write(chartNumber(curve.average.value_or(0), chart.digits), curve.color);
}

// Returns the simulated time under the pointer, if the pointer is over the plot.
std::optional<double> drawChart(const TimeChart& chart, std::span<const double> times,
                                std::size_t row, ImVec2 size) {
  Range values{HUGE_VAL, -HUGE_VAL};
  if (chart.level) include(values, *chart.level);
  std::vector<std::vector<Point>> curves;
  for (const TimeCurve& curve : chart.curves) {
    std::vector<Point>& points = curves.emplace_back();
    for (std::size_t i = 0; i < times.size(); ++i) {
      const Point point{times[i], chart.logarithmic ? std::log(curve.values[i]) : curve.values[i]};
      if (!std::isfinite(point.y)) continue;
      include(values, point.y);
      points.push_back(point);
    }
  }

  ImGui::BeginGroup();
  drawChartHeading(chart, row, size.x);
  const auto [first, last] = std::ranges::minmax(times);
  const Range span = padded({first, last}, 0.015);
  const float gutter = em(3.9F);  // room for the labels of the y axis
  const Range x{span.low - span.length() * gutter / std::max(size.x - gutter, gutter), span.high};
  const float height = size.y - ImGui::GetTextLineHeightWithSpacing();
  const bool averaged = chart.curves.front().average.has_value();
  Range y = padded(values, 0.1);
  if (averaged) y.high += y.length() * em(0.9F) / std::max(height - em(0.9F), em(1));
  const Plot plot(chart.title.c_str(), {size.x, height}, x, y);
  const bool pointedAt = ImGui::IsItemHovered();
  if (chart.level) plot.gridLine(*chart.level, {});
  if (row + 1 != times.size()) plot.marker(times[row], {}, dimColor);
  for (const TimeCurve& curve : chart.curves) {
    if (curve.average && chart.curves.size() == 1) plot.level(*curve.average, {}, curve.color);
  }
  for (std::size_t i = 0; i < curves.size(); ++i) plot.curve(curves[i], chart.curves[i].color);
  // Spread the tags along the x axis, because the plot may be too short to stack them.
  for (std::size_t i = 0; i < curves.size(); ++i) {
    if (curves[i].empty()) continue;
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(curves.size());
    const double time = std::lerp(span.low, span.high, share);
    const Point& nearest = *std::ranges::min_element(
        curves[i], {}, [&](const Point& point) { return std::abs(point.x - time); });
    const TimeCurve& curve = chart.curves[i];
    plot.text(plot.at(time, nearest.y), {0.5F, 0.5F}, curve.tag, curve.color, true);
  }
  const auto bound = [&](double edge, double value, float pivot) {
    plot.text(plot.at(x.low, edge), {0, pivot},
              chartNumber(chart.logarithmic ? std::exp(value) : value, chart.digits), dimColor);
  };
  if (values.length() > 0) {
    bound(averaged ? std::lerp(values.high, y.high, 0.6) : y.high, values.high, 0);
    bound(y.low, values.low, 1);
  }
  if (averaged) drawAverages(chart, plot, plot.at(span.low, y.high), plot.at(x.high, 0).x);
  ImGui::EndGroup();
  if (!pointedAt) explain(chart.help);
  return pointedAt ? std::optional(plot.xAt(ImGui::GetIO().MousePos.x)) : std::nullopt;
}

}  // namespace

std::optional<double> drawTimeCharts(std::span<const TimeChart> charts,
                                     std::span<const double> times, std::optional<double> pointedAt,
                                     std::string_view timeUnit) {
  const auto distance = [&](double time) { return std::abs(time - pointedAt.value_or(0)); };
  const std::size_t shown =
      pointedAt ? std::ranges::min_element(times, {}, distance) - times.begin() : times.size() - 1;
  const auto count = static_cast<int>(charts.size());
  const int rows = (count + 2) / 3;
  const int columns = (count + rows - 1) / rows;
  const glm::vec2 grid(columns, rows);
  const glm::vec2 gap{em(0.7F), em(0.1F)};
  const glm::vec2 size = (toGlm(ImGui::GetContentRegionAvail()) - (grid - 1.0F) * gap) / grid;
  pointedAt.reset();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, toImGui(gap));
  for (int placed = 0; const TimeChart& chart : charts) {
    if (placed++ % columns != 0) ImGui::SameLine();
    if (const std::optional<double> time = drawChart(chart, times, shown, toImGui(size)))
      pointedAt = time;
  }
  ImGui::PopStyleVar();
  if (pointedAt) readOut("t = " + quantityText(times[shown], timeUnit));
  return pointedAt;
}

}  // namespace lockstep::gui
