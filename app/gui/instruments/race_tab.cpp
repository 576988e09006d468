// The Race tab runs two copies of the simulation from one state. They diverge with the `racy`
// kernel, and stay identical with each fix for its data race.
#include <fmt/core.h>

#include <algorithm>

#include "app/experiments/race_cures.hpp"
#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/option_widgets.hpp"

namespace lockstep::gui {
namespace {

std::string raceUnavailableReason(const Status& status) {
  if (status.workload.rigid || status.plan.settings.kernel == notUsed)
    return "it needs point masses under gravity";
  if (!sharesKicks(status.plan.settings.integrator)) return "it needs the leapfrog integrator";
  return {};
}

bool runs(const Status& status, const RaceSetup& setup) {
  const Settings& settings = status.plan.settings;
  const bool sameSync =
      setup.kernel != "tiled" || (settings.sync == "grid") == (setup.sync == "grid");
  return settings.kernel == setup.kernel && sameSync;
}

void drawSetups(const PanelContext& context) {
  const auto& [status, view, history, actions, fieldEdit] = context;
  const std::string reason = raceUnavailableReason(status);
  const std::string_view backend = status.plan.platform->name();
  for (const RaceSetup& setup : raceAndCures(backend)) {
    const bool isRace = setup.kernel == racyKernel;
    std::string text = fmt::format("{}{}", isRace ? "" : "cure: ", setup.variant.name);
    std::replace(text.begin(), text.end(), '-', ' ');
    ImGui::BeginDisabled(!reason.empty());
    if (choiceButton(text, status.options.twin && runs(status, setup), -FLT_MIN)) {
      // Both back ends have these kernels, and `auto` would take the GPU's.
      if (backend == "cpu" && status.gpuUsable)
        actions.emplace_back(command::Change{"backend", "cpu"});
      actions.emplace_back(command::Change{"kernel", std::string(setup.kernel)});
      actions.emplace_back(command::Change{"sync", std::string(setup.sync)});
      actions.emplace_back(command::Change{"twin", "on"});
    }
    ImGui::EndDisabled();
    explain(setup.variant.summary, reason);
  }
  if (status.gpuUsable) {
    if (ImGui::Button("planets preset", {-FLT_MIN, 0}))
      actions.emplace_back(command::Open{.input = "planets", .keepsVariants = false});
    explain(
        "A small system with one block per body. That is more blocks than the GPU holds at once, "
        "so "
        "the race shows every time.");
  }
  toggle(context, "twin");
}

void drawOutcome(const Status& status) {
  const Trends& trends = status.trends;
  const double differing = trends.bodiesDiffering.back();
  const ImU32 color = differing > 0 ? errorColor : goodColor;
  figure("differ", fmt::format("{:.0f} of {}", differing, status.workload.bodies),
         "Bodies whose position or velocity differs in any bit between the copies.", color);
  figure("by up to", differing > 0 ? fmt::format("{:.2e}", trends.largestDifferences.back()) : "0",
         "The largest distance between a body and its copy.", color);
  figure("steps", std::to_string(status.step - trends.twinnedAtStep),
         "Steps since the two copies started from the same state. Changing any option synchronises "
         "them again.");
  if (status.kernel && status.kernel->launch) {
    const LaunchFacts& launch = *status.kernel->launch;
    figure("blocks", fmt::format("{}, {} fit", launch.blocks, launch.residentBlocks),
           "Blocks launched, and blocks that the GPU can hold at once. Those that do not fit start "
           "only after others have written their results.");
  }
  wrappedLabel(
      "In the view, blue bodies are the same in both copies. Yellow and red ones have diverged.",
      dimColor);
}

void drawDivergence(const Status& status) {
  const Trends& trends = status.trends;
  std::vector<double> decades;
  Range y{HUGE_VAL, -HUGE_VAL};
  for (const double distance : trends.largestDifferences) {
    const double decade = decades.emplace_back(std::log10(distance));
    if (distance > 0)
      y = {std::min(y.low, std::floor(decade)), std::max(y.high, std::floor(decade) + 1)};
  }
  const bool parted = y.length() > 0;
  if (!parted) y = {0, 1};
  const Plot plot("parting", ImGui::GetContentRegionAvail(),
                  {0, std::max(60.0, static_cast<double>(decades.size()))}, y);
  explain(
      "For each recent frame. Bars: the fraction of bodies that differ. Line: the largest distance "
      "between a body and its copy.");
  std::vector<double> shares;
  for (const double bodies : trends.bodiesDiffering)
    shares.push_back(y.low + y.length() * bodies / std::max(1, status.workload.bodies));
  plot.band(std::vector(shares.size(), y.low), shares, IM_COL32(84, 40, 44, 255));
  plot.line(decades, parted ? errorColor : goodColor);
  if (!parted) {
    if (trends.bodiesDiffering.back() == 0)
      plot.text(plot.at(0, 0.5), {-0.1F, 0.5F}, "The copies are the same, bit for bit.", goodColor);
    return;
  }
  const int stride = 1 + static_cast<int>(y.length()) / 6;
  for (auto decade = static_cast<int>(y.high); decade > y.low; decade -= stride)
    plot.gridLine(decade, fmt::format("1e{}", decade));
}

}  // namespace

void drawRaceTab(const PanelContext& context) {
  const Status& status = context.status;
  controlColumn(context, "setups", em(10.5F), [&] { drawSetups(context); });
  if (status.trends.bodiesDiffering.empty()) {
    const std::string reason = raceUnavailableReason(status);
    return wrappedLabel(reason.empty()
                            ? "Choose racy or a cure. A second copy (the twin) then starts from "
                              "the current state, and the two are compared after every frame."
                            : fmt::format("There is no race to show here: {}. A twin still shows "
                                          "whether the run is reproducible.",
                                          reason),
                        dimColor);
  }
  column("outcome", em(14.5F), [&] { drawOutcome(status); });
  drawDivergence(status);
}

}  // namespace lockstep::gui
