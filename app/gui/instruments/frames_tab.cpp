// The Frames tab: frame time by stage, throughput, and the run's errors.
#include <fmt/core.h>

#include <algorithm>

#include "app/experiments/statistics.hpp"
#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

constexpr std::size_t framesPlotted = 200;

template <class Measure>
auto recent(const TimingHistory& history, std::size_t frames, Measure measure) {
  const auto& records = history.records();
  // The frame that is being drawn has no times yet.
  std::vector<decltype(measure(records.front()))> values;
  const auto count = static_cast<std::ptrdiff_t>(std::min(frames, records.size()));
  values.reserve(count);
  std::for_each(records.end() - count, records.end(), [&](const FrameRecord& record) {
    if (record.frameMs > 0) values.push_back(measure(record));
  });
  return values;
}

double frameMs(const FrameRecord& record) { return record.frameMs; }
double workMs(const FrameRecord& record) {
  return record.stages.total() - record.stages[Stage::present];
}
auto stageMs(Stage stage) {
  return [stage](const FrameRecord& record) { return record.stages[stage]; };
}

void markSwitches(const Plot& plot, const TimingHistory& history) {
  const std::vector<std::size_t> ids = recent(
      history, framesPlotted, [](const FrameRecord& record) { return record.configuration; });
  for (std::size_t i = 1; i < ids.size(); ++i) {
    if (ids[i] == ids[i - 1]) continue;
    // Stagger neighbouring labels over three rows, so that they do not overlap.
    plot.marker(static_cast<double>(i),
                history.scoreboard()[ids[i]].changesFrom(history.scoreboard()[ids[i - 1]]),
                warningColor, static_cast<int>(ids[i] % 3));
  }
}

void drawFrameTimes(ImVec2 size, const TimingHistory& history, std::size_t current) {
  const std::vector<double> frames = recent(history, framesPlotted, frameMs);
  // The range follows the typical frame, so that one hiccup does not flatten the rest.
  bool& zoomed = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("zoomed"));
  const auto measure = zoomed ? workMs : frameMs;
  const double typical = std::max(median(recent(history, framesPlotted, measure)),
                                  median(recent(history, current, measure)));
  const double top = roundedUp(std::max(1.3 * typical, 0.1));
  const Plot plot("frame times", size, {0, framesPlotted}, {0, top});
  explain(
      "Bars: each frame's stages, stacked. Line: the frame's wall-clock time. Bars rise above the "
      "line where stages overlap. Click to zoom in on the stages, or out again.");
  if (ImGui::IsItemClicked()) zoomed = !zoomed;

  std::vector<double> below(frames.size());
  for (const StageRow& row : frameStages) {
    std::vector<double> above = recent(history, framesPlotted, stageMs(row.stage));
    std::transform(above.begin(), above.end(), below.begin(), above.begin(), std::plus{});
    plot.band(below, above, colorOf(row.stage));
    below = std::move(above);
  }
  plot.line(frames, IM_COL32(190, 197, 212, 255));
  for (const double level : {top, top / 2}) plot.gridLine(level, fmt::format("{:g} ms", level));
  markSwitches(plot, history);
}

void drawLegend(const TimingHistory& history, std::size_t current) {
  std::vector<std::pair<StageRow, double>> rows;
  for (auto row = frameStages.rbegin(); row != frameStages.rend(); ++row) {
    // List every stage in the plot, even one that the current variants do not have.
    const double now = history.medianStageMs(row->stage, current);
    const double ms = now > 0 ? now : history.medianStageMs(row->stage, framesPlotted);
    if (ms > 0) rows.emplace_back(*row, ms);
  }
  // With many rows, the spacing shrinks first, and then the list scrolls.
  const float pitch = std::clamp(
      std::floor(ImGui::GetContentRegionAvail().y / (static_cast<float>(rows.size()) + 0.2F)),
      wholeEm(0.9F), wholeEm(1.15F));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  column("legend", em(10.2F), [&] {
    for (const auto& [row, ms] : rows) {
      const glm::vec2 at = toGlm(ImGui::GetCursorScreenPos());
      ImGui::GetWindowDrawList()->AddRectFilled(
          {at.x, at.y + em(0.22F)}, {at.x + em(0.6F), at.y + em(0.82F)}, colorOf(row.stage));
      drawText({at.x + em(0.95F), at.y}, row.name, dimColor);
      const std::string value = durationLabel(ms);
      drawText({at.x + em(9.5F) - widthOf(value), at.y}, value, textColor);
      ImGui::Dummy({em(9.5F), pitch});
      explain(fmt::format("{} The time is the median over the recent frames that ran this stage.",
                          row.summary));
    }
  });
  ImGui::PopStyleVar();
}

std::string rateText(double perSecond) {
  if (perSecond < 1e9) return fmt::format("{:.3g} million/s", std::min(perSecond / 1e6, 999.0));
  if (perSecond >= 1e13) return fmt::format("{:.0f} trillion/s", perSecond / 1e12);
  return fmt::format("{:.{}f} billion/s", perSecond / 1e9, perSecond < 1e11 ? 2 : 0);
}

void drawContactFigures(const Status& status) {
  if (!status.stepped) return figure("contacts", "-", "Contacts are detected in the first step.");
  const ContactReport& contact = status.contact;
  const bool converged = contact.solver.converged;
  figure("contacts", std::to_string(contact.contacts),
         "The number of closed contacts at the midpoint of the last step.");
  figure("iterations", std::to_string(contact.solver.iterations),
         "The solver's iterations in the last step.");
  figure("residual", fmt::format("{:.1e}{}", contact.solver.residual, converged ? "" : " > tol"),
         "How far the last step's solution was from Coulomb's law. Amber means that the solver "
         "stopped before it converged.",
         converged ? textColor : warningColor);
  if (const std::optional<double> error = status.readings.jointError) {
    figure("joint error", fmt::format("{:.1e}", *error),
           "How far the worst joint has come apart, as a fraction of its smaller body's inner "
           "radius.");
  }
}

void drawFigures(const Status& status, double stepMs) {
  const std::optional<Sample>& sample = status.trends.latest;
  const Readings* const readings = sample ? &sample->readings : nullptr;
  const bool usesTree = status.plan.settings.kernel == treeKernel;
  figure("step", stepMs > 0 ? durationLabel(stepMs) : "-",
         "The time of one step: the median over recent frames.");
  if (status.plan.settings.kernel != notUsed) {
    const double rate = 1e3 * std::pow(status.workload.bodies, 2) / stepMs;
    figure(usesTree ? "as if all pairs" : "interactions", stepMs > 0 ? rateText(rate) : "-",
           "The number of bodies squared, divided by the time of one step.");
    const double error = readings ? readings->forceError.value_or(0) : 0;
    figure("force error", readings ? fmt::format("{:.1e}", error) : "-",
           "The error in 64 bodies' accelerations, against direct sums in double precision. Amber "
           "means that an all-pairs kernel has more error than rounding explains.",
           usesTree || error <= toleranceFor(status.plan.settings.precision) ? textColor
                                                                             : warningColor);
  }
  if (status.workload.rigid) drawContactFigures(status);
  figure("momentum", readings ? fmt::format("{:.1e}", readings->momentumError) : "-",
         "The change in total momentum since the start, relative to the sum of the bodies' "
         "momentum magnitudes. Walls and a uniform field change momentum physically.");
  figure(status.workload.rigid ? "energy change" : "energy drift",
         readings ? fmt::format("{:+.1e}", readings->energyError) : "-",
         "The relative change in total energy since the start. It is sampled only occasionally, "
         "because a sample costs about one step.");
}

void drawEnergy(ImVec2 size, const std::vector<double>& errors) {
  double largest = 1e-16;
  for (const double error : errors) largest = std::max(largest, std::abs(error));
  const double range = errors.size() > 1 ? roundedUp(largest) : 1e-6;
  const Plot plot("energy", size, {0, std::max(static_cast<double>(errors.size()), 12.0)},
                  {-range, range});
  plot.gridLine(0, {});
  plot.line(errors, accentColor);
  plot.gridLine(range, fmt::format("\u00b1{:.0e}", range));
}

}  // namespace

double medianFrameMs(const PanelContext& context) {
  return median(recent(context.history, currentFrames(context), frameMs));
}

void drawFramesTab(const PanelContext& context) {
  const std::size_t current = currentFrames(context);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float plotWidth = std::max(em(4), room.x - em(23.7F));
  drawFrameTimes({plotWidth, room.y}, context.history, current);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, em(0.15F)});
  ImGui::SameLine(0, em(0.7F));
  drawLegend(context.history, current);
  ImGui::BeginGroup();
  drawFigures(context.status, context.history.medianMsPerStep(current));
  drawEnergy(ImGui::GetContentRegionAvail(), context.status.trends.energyErrors);
  ImGui::EndGroup();
  ImGui::PopStyleVar();
}

}  // namespace lockstep::gui
