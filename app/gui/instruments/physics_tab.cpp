// The Physics tab: conserved quantities and the system's shape, against simulated time.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

constexpr std::array<ImU32, lagrangianShares.size()> radiusColors{
    IM_COL32(238, 130, 190, 255), warningColor, textColor, goodColor, accentColor};

struct PlottedQuantity {
  std::string name;  // empty if it is alone in its chart
  ImU32 color;
  std::function<double(const Sample&)> valueIn;
  std::string tag = {};  // a label drawn on the curve
};

struct Chart {
  std::string title;
  std::string help;
  std::vector<PlottedQuantity> quantities;
  std::optional<double> level;  // a reference line that is always in view
  int digits = 3;
  bool logarithmic = false;
};

// For rigid bodies, these replace the virial ratio and the Lagrangian radii, which say little about
// granular matter.
std::array<Chart, 2> balanceCharts(const std::string& inEnergy, const std::string& inMomentum) {
  return {
      {{"energy balance",
        fmt::format("The work that moving walls have done (in), and what friction and impacts "
                    "have dissipated (out){}.",
                    inEnergy),
        {{"in ", goodColor, [](const Sample& s) { return s.diagnostics.ledger.work; }},
         {"out ", warningColor, [](const Sample& s) { return s.diagnostics.ledger.dissipation; }}},
        0},
       {"momentum balance",
        fmt::format("The magnitudes of the total momentum (p), and of the impulse applied by the "
                    "walls and the field (J){}.",
                    inMomentum),
        {{"p ", textColor, [](const Sample& s) { return length(s.diagnostics.momentum); }},
         {"J ", accentColor, [](const Sample& s) { return length(s.diagnostics.ledger.impulse); }}},
        0}}};
}

std::vector<Chart> physicsCharts(const UnitLabels& units, bool isRigid) {
  const auto in = [](const std::string& unit) { return unit.empty() ? "" : ", in " + unit; };
  std::vector<PlottedQuantity> radii;
  for (std::size_t i = 0; i < lagrangianShares.size(); ++i) {
    radii.push_back({"", radiusColors.at(i),
                     [i](const Sample& s) { return s.diagnostics.lagrangianRadii.at(i); },
                     fmt::format("{:.0f}%", 100 * lagrangianShares.at(i))});
  }
  const std::string energyUnit =
      units.mass.empty() ? "" : fmt::format("{} ({})\u00b2", units.mass, units.velocity);
  const std::string net = isRigid ? " that the walls and the field do not explain" : "";
  std::vector<Chart> charts{
      {"energy",
       fmt::format("Kinetic (T), potential (W) and total (E){}.", in(energyUnit)),
       {{"T ", warningColor, [](const Sample& s) { return s.diagnostics.energy.kinetic; }},
        {"W ", accentColor, [](const Sample& s) { return s.diagnostics.energy.potential; }},
        {"E ", textColor, [](const Sample& s) { return s.diagnostics.energy.total(); }}},
       0},
      {"virial ratio",
       "2T / |W|, which is 1 in equilibrium.",
       {{"", accentColor, [](const Sample& s) { return s.diagnostics.virialRatio(); }}},
       1,
       4},
      {"radii",
       fmt::format("The Lagrangian radii, which hold 10, 25, 50, 75 and 90% of the mass{}. The "
                   "scale is logarithmic.",
                   in(units.length)),
       std::move(radii), std::nullopt, 3, true},
      {"energy error",
       isRigid ? "The change in total energy that work and dissipation do not explain, relative to "
                 "the energy involved so far."
               : "The change in total energy since the start, relative to its initial magnitude.",
       {{"", accentColor, [](const Sample& s) { return s.readings.energyError; }}},
       0,
       2},
      {"momentum error",
       fmt::format("The change in total momentum{}, relative to the sum of the bodies' momentum "
                   "magnitudes.",
                   net),
       {{"", accentColor, [](const Sample& s) { return s.readings.momentumError; }}},
       0,
       2},
      {"angular momentum error",
       fmt::format("The change in total angular momentum{}, relative to the sum of the bodies' "
                   "angular momentum magnitudes.",
                   net),
       {{"", accentColor, [](const Sample& s) { return s.readings.angularMomentumError; }}},
       0,
       2}};
  if (isRigid) {
    const std::string momentumUnit = units.mass.empty() ? "" : units.mass + " " + units.velocity;
    std::ranges::move(balanceCharts(in(energyUnit), in(momentumUnit)), charts.begin() + 1);
  }
  return charts;
}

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

// The title, and then as many of the sample's values as fit.
void drawChartHeading(const Chart& chart, const Sample& sample, float width) {
  const float end = ImGui::GetCursorScreenPos().x + width;
  label(chart.title, dimColor);
  for (const PlottedQuantity& quantity : chart.quantities) {
    const std::string text = quantity.name + chartNumber(quantity.valueIn(sample), chart.digits);
    if (ImGui::GetItemRectMax().x + em(0.6F) + ImGui::CalcTextSize(text.c_str()).x > end) break;
    ImGui::SameLine(0, em(0.6F));
    label(text, quantity.color);
  }
}

// Returns the simulated time under the pointer, if the pointer is over the plot.
std::optional<double> drawChart(const Chart& chart, std::span<const Sample> samples,
                                const Sample& shown, ImVec2 size) {
  Range times{HUGE_VAL, -HUGE_VAL};
  Range values = times;
  if (chart.level) include(values, *chart.level);
  std::vector<std::vector<Point>> curves;
  for (const PlottedQuantity& quantity : chart.quantities) {
    std::vector<Point>& points = curves.emplace_back();
    for (const Sample& sample : samples) {
      const double value = quantity.valueIn(sample);
      const Point point{sample.moment.time, chart.logarithmic ? std::log(value) : value};
      include(times, point.x);
      if (!std::isfinite(point.y)) continue;
      include(values, point.y);
      points.push_back(point);
    }
  }

  ImGui::BeginGroup();
  drawChartHeading(chart, shown, size.x);
  Range x = padded(times, 0.015);
  const float gutter = em(3.9F);  // room for the labels of the y axis
  x.low -= x.length() * gutter / std::max(size.x - gutter, gutter);
  const Range y = padded(values, 0.1);
  const Plot plot(chart.title.c_str(), {size.x, size.y - ImGui::GetTextLineHeightWithSpacing()}, x,
                  y);
  const bool pointedAt = ImGui::IsItemHovered();
  if (chart.level) plot.gridLine(*chart.level, {});
  if (&shown != &samples.back()) plot.marker(shown.moment.time, {}, dimColor);
  for (std::size_t i = 0; i < curves.size(); ++i) plot.curve(curves[i], chart.quantities[i].color);
  // Spread the tags along the x axis, because the plot may be too short to stack them.
  for (std::size_t i = 0; i < curves.size(); ++i) {
    if (curves[i].empty()) continue;
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(curves.size());
    const double time = std::lerp(padded(times, 0.015).low, x.high, share);
    const Point& nearest = *std::ranges::min_element(
        curves[i], {}, [&](const Point& point) { return std::abs(point.x - time); });
    const PlottedQuantity& quantity = chart.quantities[i];
    plot.text(plot.at(time, nearest.y), {0.5F, 0.5F}, quantity.tag, quantity.color, true);
  }
  const auto bound = [&](double edge, double value, float pivot) {
    plot.text(plot.at(x.low, edge), {0, pivot},
              chartNumber(chart.logarithmic ? std::exp(value) : value, chart.digits), dimColor);
  };
  if (values.length() > 0) {
    bound(y.high, values.high, 0);
    bound(y.low, values.low, 1);
  }
  ImGui::EndGroup();
  if (!pointedAt) explain(chart.help);
  return pointedAt ? std::optional(plot.xAt(ImGui::GetIO().MousePos.x)) : std::nullopt;
}

const Sample& sampleNearest(std::span<const Sample> samples, double time) {
  return *std::ranges::min_element(
      samples, {}, [&](const Sample& sample) { return std::abs(sample.moment.time - time); });
}

}  // namespace

void PhysicsTab::drawSpan(const Status& status) {
  const std::span<const Sample> samples = status.trends.wholeRun.samples();
  if (samples.empty()) return label({});
  label(fmt::format("t: {:.3g} to {:.3g}", samples.front().moment.time, samples.back().moment.time),
        dimColor);
}

void PhysicsTab::draw(const PanelContext& context) {
  const std::span<const Sample> samples = context.status.trends.wholeRun.samples();
  if (samples.empty()) return label("Nothing has been sampled yet.", dimColor);
  const UnitLabels units = labelsOf(context.status.options.units);
  const Sample& shown = timePointedAt_ ? sampleNearest(samples, *timePointedAt_) : samples.back();
  timePointedAt_.reset();

  constexpr int columns = 3;
  const ImVec2 gap{em(0.7F), em(0.1F)};
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 size{(room.x - (columns - 1) * gap.x) / columns, (room.y - gap.y) / 2};
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, gap);
  for (int placed = 0; const Chart& chart : physicsCharts(units, context.status.workload.rigid)) {
    if (placed++ % columns != 0) ImGui::SameLine();
    if (const std::optional<double> time = drawChart(chart, samples, shown, size))
      timePointedAt_ = time;
  }
  ImGui::PopStyleVar();
  if (!timePointedAt_) return;
  readOut("t = " + quantityText(shown.moment.time, units.time));
}

}  // namespace lockstep::gui
