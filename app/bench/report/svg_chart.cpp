#include "app/bench/report/svg_chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "engine/io/file/text.hpp"

namespace lockstep::bench {
namespace {

constexpr std::array seriesColors{"#3b82d9", "#e07b28", "#2f9e6e", "#d64550", "#8a63d2", "#a0714f",
                                  "#d45fb0", "#7d8799", "#b0a020", "#1fa8bd", "#5a6bd8", "#6faa2f"};

// Finds or appends the entry, so that entries stay in insertion order.
template <class T>
T& entryNamed(std::vector<std::pair<std::string, T>>& entries, const std::string& name) {
  const auto found = std::find_if(entries.begin(), entries.end(),
                                  [&](const auto& entry) { return entry.first == name; });
  return found != entries.end() ? found->second : entries.emplace_back(name, T{}).second;
}

// Converts a value to the unit in the metric's heading.
double shownValue(const Metric& metric, double value) {
  return metric.style == Metric::billions  ? value / 1e9
         : metric.style == Metric::percent ? 100 * value
                                           : value;
}

std::string axisTitle(const Metric& metric) {
  return escapedForHtml(metric.heading) + (metric.style == Metric::percent ? ", %" : "");
}

struct Scale {
  double low, high;  // of the values
  double from, to;   // in the picture
  bool logarithmic;

  [[nodiscard]] double at(double value) const {
    const auto mapped = [&](double v) { return logarithmic ? std::log(v) : v; };
    const double range = mapped(high) - mapped(low);
    return std::lerp(from, to, range > 0 ? (mapped(value) - mapped(low)) / range : 0.5);
  }
};

// Round values that enclose the range.
std::vector<double> ticksOver(double low, double high, bool logarithmic) {
  std::vector<double> ticks;
  if (!logarithmic) {
    const double power = std::pow(10, std::floor(std::log10(high / 2)));
    const double step = high / power > 10 ? 5 * power : high / power > 5 ? 2 * power : power;
    for (int i = 0; ticks.empty() || ticks.back() < high; ++i) ticks.push_back(i * step);
    return ticks;
  }
  const std::vector<double> steps = high / low < 50 ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0};
  for (auto decade = static_cast<int>(std::floor(std::log10(low)));; ++decade) {
    for (const double step : steps) {
      const double tick = step * std::pow(10, decade);
      if (tick <= low) ticks.clear();
      ticks.push_back(tick);
      if (tick >= high && ticks.size() > 1) return ticks;
    }
  }
}

std::string svgText(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     text);
}

std::string svgStart(double height) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 560 {}" width="560" role="img">)"
      "<style>svg {{ font: 12px Inter, system-ui, sans-serif; }} tspan {{ font-weight: 600; }} "
      "text, circle {{ fill: currentColor; }} .grid {{ stroke: #888; stroke-opacity: .27; }} "
      "polyline {{ fill: none; stroke: currentColor; stroke-width: 1.8; }} "
      ".unreliable {{ fill-opacity: .15; stroke: currentColor; }}</style>",
      height);
}

std::string xLabel(double x) {
  return x < 100 ? fmt::format("{:.3g}", x) : fmt::format("{:.0f}", x);
}

struct Mark : Point {
  bool reliable;
};
using Lines = std::vector<std::pair<std::string, std::vector<Mark>>>;

const char* caveat(bool reliable) { return reliable ? "" : ", unreliable"; }
const char* styleOf(bool reliable) { return reliable ? "" : R"( class="unreliable")"; }

std::string linePanel(const Chart& chart, const std::string& title, const Lines& lines) {
  std::set<double> xs;
  std::set<double> ys;
  for (const auto& line : lines) {
    for (const Point& point : line.second) {
      xs.insert(point.x);
      ys.insert(point.y);
    }
  }
  const std::vector<double> ticks = ticksOver(*ys.begin(), *ys.rbegin(), chart.logarithmicY);
  const Scale x{*xs.begin(), *xs.rbegin(), 70, 380, true};
  const Scale y{ticks.front(), ticks.back(), 250, 36, chart.logarithmicY};

  std::string svg =
      svgStart(std::max(295.0, 40 + 17.0 * static_cast<double>(lines.size()))) +
      svgText(4, 16, "start", fmt::format("<tspan>{}</tspan> {}", axisTitle(*chart.y), title)) +
      svgText(225, 288, "middle", axisTitle(*chart.x));
  for (const double tick : ticks) {
    svg += fmt::format(R"(<path class="grid" d="M60 {:.1f}H390"/>)", y.at(tick)) +
           svgText(54, y.at(tick) + 4, "end", fmt::format("{:g}", tick));
  }
  double lastLabel = -HUGE_VAL;
  for (const double tick : xs) {
    if (x.at(tick) - lastLabel < 50) continue;
    lastLabel = x.at(tick);
    svg += svgText(lastLabel, 268, "middle", xLabel(tick));
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto& [name, points] = lines[i];
    const double legendY = 40 + 17 * static_cast<double>(i);
    std::string path;
    svg += fmt::format(R"(<g color="{}">)", seriesColors.at(i % seriesColors.size()));
    for (const Mark& point : points) {
      path += fmt::format("{:.1f},{:.1f} ", x.at(point.x), y.at(point.y));
      svg += fmt::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"{}><title>{}: {:.4g} at {}{}</title></circle>)",
          x.at(point.x), y.at(point.y), styleOf(point.reliable), name, point.y, xLabel(point.x),
          caveat(point.reliable));
    }
    svg += fmt::format(R"(<polyline points="{}"/><circle cx="404" cy="{}" r="4"/></g>)", path,
                       legendY - 4) +
           svgText(413, legendY, "start", name);
  }
  return svg + "</svg>\n";
}

std::vector<std::string> lineCharts(const Chart& chart, const std::vector<Result>& results) {
  // In weak scaling the size grows with the threads, so sizes must not get separate panels.
  std::map<std::int64_t, std::set<double>> xsOfSize;
  for (const Result& row : results) {
    if (const auto x = row.number(*chart.x)) xsOfSize[row.size].insert(*x);
  }
  const bool panelPerSize = xsOfSize.size() > 1 && xsOfSize.begin()->second.size() > 1;

  std::vector<std::pair<std::string, Lines>> panels;
  for (const Result& row : results) {
    const std::optional<double> x = row.number(*chart.x);
    const std::optional<double> y = row.number(*chart.y);
    if (!x || !y || !std::isfinite(*y) || *y <= 0) continue;
    const std::string name = row.backend + " " + row.variant + row.settingsText(chart.along);
    const std::string title =
        panelPerSize ? fmt::format("{}, size {}", row.precision, row.size) : row.precision;
    entryNamed(entryNamed(panels, title), escapedForHtml(name))
        .push_back({{*x, shownValue(*chart.y, *y)}, row.timing.reliable()});
  }
  std::vector<std::string> svgs;
  svgs.reserve(panels.size());
  for (const auto& [title, lines] : panels) svgs.push_back(linePanel(chart, title, lines));
  return svgs;
}

std::vector<std::string> barChart(const Metric& metric, const std::vector<Result>& results) {
  double largest = 0;
  for (const Result& row : results) largest = std::max(largest, row.number(metric).value_or(0));
  const Scale length{0, largest > 0 ? largest : 1, 0, 150, false};
  std::string bars;
  double y = 22;
  for (const Result& row : results) {
    const std::optional<double> value = row.number(metric);
    if (!value) continue;
    y += 18;
    const double width = length.at(std::max(*value, 0.0));
    const Value* const exact = row.find(metric);
    bars += svgText(344, y, "end", escapedForHtml(row.title())) +
            fmt::format(R"(<rect x="350" y="{}" width="{:.1f}" height="12" fill="{}"{}/>)", y - 10,
                        width, seriesColors.front(), styleOf(row.timing.reliable())) +
            svgText(355 + width, y, "start", format(metric, exact != nullptr ? *exact : *value));
  }
  if (bars.empty()) return {};
  return {
      svgStart(y + 10) +
      svgText(4, 16, "start", fmt::format("<tspan>{}</tspan>", escapedForHtml(metric.heading))) +
      bars + "</svg>\n"};
}

}  // namespace

std::vector<std::string> toSvgs(const Chart& chart, const std::vector<Result>& results) {
  return chart.x != nullptr ? lineCharts(chart, results) : barChart(*chart.y, results);
}

std::string escapedForHtml(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool special = std::string_view("&<>\"").find(letter) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace lockstep::bench
