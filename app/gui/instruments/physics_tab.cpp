// The Physics tab: conserved quantities and the system's shape, against simulated time.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/time_chart.hpp"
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

TimeChart chartOver(std::span<const Sample> samples, const Chart& chart) {
  TimeChart result{chart.title, chart.help, {}, chart.level, chart.digits, chart.logarithmic};
  for (const PlottedQuantity& quantity : chart.quantities) {
    std::vector<double> values(samples.size());
    std::ranges::transform(samples, values.begin(), quantity.valueIn);
    result.curves.push_back({quantity.name, quantity.color, std::move(values), quantity.tag});
  }
  return result;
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
  drawPopulation(context.status.readings);
  const UnitLabels units = labelsOf(context.status.options.units);
  std::vector<double> times;
  for (const Sample& sample : samples) times.push_back(sample.moment.time);
  std::vector<TimeChart> charts;
  for (const Chart& chart : physicsCharts(units, context.status.workload.rigid))
    charts.push_back(chartOver(samples, chart));
  column("history", 0,
         [&] { timePointedAt_ = drawTimeCharts(charts, times, timePointedAt_, units.time); });
}

}  // namespace lockstep::gui
