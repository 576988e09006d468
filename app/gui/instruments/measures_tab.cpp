// The Measures tab: what the scene's [[measure]] tables measure, against simulated time.
#include <algorithm>
#include <array>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/time_chart.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

// The components of a vector or a tensor, which share a chart. Each is named by its letter and its
// axes.
struct ComponentGroup {
  std::string_view title;
  std::array<std::string_view, 3> quantities;
};
constexpr std::array<ComponentGroup, 5> componentGroups{{{"force", {"fx", "fy", "fz"}},
                                                         {"torque", {"tx", "ty", "tz"}},
                                                         {"normal stress", {"sxx", "syy", "szz"}},
                                                         {"shear stress", {"syz", "szx", "sxy"}},
                                                         {"velocity", {"vx", "vy", "vz"}}}};

void addCurve(std::vector<TimeChart>& charts, const MeasureSeries& series) {
  constexpr std::array componentColors{warningColor, goodColor, accentColor};
  std::string title = series.quantity;
  std::ranges::replace(title, '_', ' ');
  TimeCurve curve{"", accentColor, series.values, {}, series.average};
  std::optional<double> level;
  for (const auto& [name, quantities] : componentGroups) {
    const auto* const found = std::ranges::find(quantities, series.quantity);
    if (found == quantities.end()) continue;
    title = name;
    curve.name = series.quantity.substr(1) + " ";
    curve.color = componentColors.at(found - quantities.begin());
    level = 0;
  }
  // A flow's mass and count are running totals, which have no average.
  const bool ofFlow = !charts.empty() && charts.front().title == "mass rate";
  if (std::isnan(series.average) || (ofFlow && (title == "mass" || title == "count")))
    curve.average.reset();
  if (charts.empty() || charts.back().title != title) {
    charts.push_back({title,
                      "The heading has the latest value, in the scene's units. The average counts "
                      "from the measure's start.",
                      {},
                      level});
  }
  charts.back().curves.push_back(std::move(curve));
}

std::vector<std::string_view> namesIn(const Measures& measures) {
  std::vector<std::string_view> names;
  for (const MeasureSeries& series : measures.series) {
    if (names.empty() || names.back() != series.name) names.push_back(series.name);
  }
  return names;
}

}  // namespace

void MeasuresTab::draw(const PanelContext& context) {
  const Measures& measures = *context.status.readings.measures;
  const std::vector<std::string_view> names = namesIn(measures);
  if (std::ranges::find(names, chosen_) == names.end()) chosen_ = names.front();
  if (context.view.forSlide) strongLabel(chosen_);
  controlColumn(context, "measures", em(6.5F), [&] {
    for (int id = 0; const std::string_view name : names) {
      if (listItem(id++, name, name == chosen_)) chosen_ = name;
    }
  });
  if (measures.times.empty()) return label("Nothing has been measured yet.", dimColor);

  std::vector<TimeChart> charts;
  for (const MeasureSeries& series : measures.series) {
    if (series.name == chosen_) addCurve(charts, series);
  }
  ImGui::BeginGroup();
  timePointedAt_ = drawTimeCharts(charts, measures.times, timePointedAt_,
                                  labelsOf(context.status.options.units).time);
  ImGui::EndGroup();
}

}  // namespace lockstep::gui
