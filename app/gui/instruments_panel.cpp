// The panel below the scene: frame time by stage, speed, and energy drift.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/gui/panels.hpp"
#include "app/gui/plot.hpp"
#include "app/gui/theme.hpp"

namespace lockstep::gui {
namespace {

constexpr std::size_t framesPlotted = 200;
constexpr std::size_t framesAveraged = 30;

// In the order of timingColumns.
constexpr std::array<ImU32, 13> stageColors{
    IM_COL32(74, 144, 235, 255),  IM_COL32(110, 214, 224, 255), IM_COL32(240, 150, 70, 255),
    IM_COL32(232, 200, 90, 255),  IM_COL32(92, 190, 130, 255),  IM_COL32(130, 120, 245, 255),
    IM_COL32(238, 96, 96, 255),   IM_COL32(200, 220, 130, 255), IM_COL32(238, 130, 190, 255),
    IM_COL32(165, 115, 210, 255), IM_COL32(125, 135, 165, 255), IM_COL32(190, 140, 105, 255),
    IM_COL32(66, 74, 94, 255)};

template <class Measure>
std::vector<double> recent(const TimingHistory& history, std::size_t frames, Measure measure) {
  const auto& records = history.records();
  // The frame that is being drawn has no times yet.
  std::vector<double> values;
  for (std::size_t i = records.size() - std::min(frames, records.size()); i < records.size(); ++i) {
    if (records[i].frameMs > 0) values.push_back(measure(records[i]));
  }
  return values;
}

double frameMs(const FrameRecord& record) { return record.frameMs; }

double workMs(const FrameRecord& record) {
  return record.stages.total() + record.drawMs + record.panelsMs + record.captureMs;
}

void drawFrameTimes(ImVec2 size, const TimingHistory& history, std::size_t current) {
  const std::vector<double> frames = recent(history, framesPlotted, frameMs);
  // The range follows the typical frame, so that one hiccup does not flatten the rest.
  bool& zoomed = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("zoomed"));
  const auto measure = zoomed ? workMs : frameMs;
  const double typical = std::max(median(recent(history, framesPlotted, measure)),
                                  median(recent(history, current, measure)));
  const double top = roundedUp(std::max(1.3 * typical, 0.1));
  const Plot plot(size, framesPlotted, 0, top);
  explain(
      "Bars: each frame's stages, stacked. Line: the whole frame by the host's clock. Bars rise "
      "above the line where stages overlap. Click to zoom in on the work, or out again.");
  if (ImGui::IsItemClicked()) zoomed = !zoomed;

  std::vector<double> below(frames.size());
  for (std::size_t i = 0; i < timingColumns().size(); ++i) {
    std::vector<double> above = recent(history, framesPlotted, timingColumns()[i].ms);
    std::transform(above.begin(), above.end(), below.begin(), above.begin(), std::plus{});
    plot.band(below, above, stageColors.at(i));
    below = std::move(above);
  }
  plot.line(frames, textColor);
  for (const double level : {top, top / 2}) plot.gridLine(level, fmt::format("{:g} ms", level));
}

void drawLegend(const TimingHistory& history, std::size_t current) {
  ImGui::BeginGroup();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, em(0.08F)});
  for (std::size_t i = timingColumns().size(); i-- > 0;) {
    const TimingColumn& column = timingColumns()[i];
    const double ms = median(recent(history, current, column.ms));
    if (ms == 0) continue;
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({at.x, at.y + em(0.22F)}, {at.x + em(0.6F), at.y + em(0.82F)},
                       stageColors.at(i), 2);
    list.AddText({at.x + em(0.95F), at.y}, dimColor, std::string(column.name).c_str());
    const std::string value = fmt::format("{:.{}f}", ms, ms < 1 ? 3 : ms < 100 ? 2 : 0);
    list.AddText({at.x + em(8.3F) - ImGui::CalcTextSize(value.c_str()).x, at.y}, textColor,
                 value.c_str());
    ImGui::Dummy({em(8.8F), em(1)});
    explain(fmt::format("{} In milliseconds, the median of recent frames.", column.summary));
  }
  ImGui::PopStyleVar();
  ImGui::EndGroup();
}

void figure(std::string_view name, const std::string& value, std::string_view help,
            ImU32 color = textColor) {
  ImGui::BeginGroup();
  label(name, dimColor);
  ImGui::SameLine(em(6.6F));
  label(value, color);
  ImGui::EndGroup();
  explain(help);
}

std::string rateText(double perSecond) {
  if (perSecond < 1e9) return fmt::format("{:.3g} million/s", std::min(perSecond / 1e6, 999.0));
  return fmt::format("{:.{}f} billion/s", perSecond / 1e9, perSecond < 1e11 ? 2 : 0);
}

void drawFigures(const Status& status, const TimingHistory& history, std::size_t current) {
  const double stepMs = history.medianMsPerStep(current);
  figure("step", stepMs > 0 ? fmt::format("{:.4g} ms", stepMs) : "-",
         "One whole step: the median of recent frames.");
  if (status.plan.settings.kernel != notUsed) {
    const double rate = 1e3 * std::pow(status.workload.bodies, 2) / stepMs;
    figure("interactions", stepMs > 0 ? rateText(rate) : "-",
           "The square of the body count, over the time of a whole step.");
  }
  if (status.workload.rigid) {
    const ContactReport& contact = status.contact;
    const bool converged = contact.residual <= status.plan.settings.limits.tolerance;
    figure("contacts", std::to_string(contact.contacts), "Closed at the last step's midpoint.");
    figure("iterations", std::to_string(contact.iterations),
           "That the solver took in the last step.");
    figure("residual", fmt::format("{:.1e}{}", contact.residual, converged ? "" : " > tol"),
           "How far the last step was from Coulomb's law. Amber means that the solver stopped at "
           "its cap.",
           converged ? textColor : warningColor);
  }
  figure(status.workload.rigid ? "energy change" : "energy drift",
         status.energyErrors.size() > 1 ? fmt::format("{:+.1e}", status.energyErrors.back()) : "-",
         "The total energy, relative to the start. It is sampled now and then, since that costs "
         "about a step.");
}

void drawEnergy(ImVec2 size, const std::vector<double>& errors) {
  double largest = 1e-16;
  for (const double error : errors) largest = std::max(largest, std::abs(error));
  const double range = errors.size() > 1 ? roundedUp(largest) : 1e-6;
  const Plot plot(size, std::max<std::size_t>(errors.size(), 12), -range, range);
  plot.gridLine(0, {});
  plot.line(errors, accentColor);
  plot.gridLine(range, fmt::format("\u00b1{:.0e}", range));
}

void drawStatusLine(const Status& status, const ViewStatus& view, const TimingHistory& history,
                    std::size_t current) {
  const double ms = median(recent(history, current, frameMs));
  const std::string pace = status.paused ? "paused"
                           : ms > 0      ? fmt::format("{:.3g} frames/s", std::min(1e3 / ms, 999.0))
                                         : "";
  label(fmt::format("{} {}   step {}   t = {:.5g}   {}", status.workload.bodies,
                    status.workload.bodies == 1 ? "body" : "bodies", status.step, status.time,
                    pace));
  if (view.recordedFrames) {
    ImGui::SameLine(0, em(1));
    label(fmt::format("recording {}", *view.recordedFrames), errorColor);
  }
  if (view.stepIsLate) {
    ImGui::SameLine(0, em(1));
    label("working\u2026", warningColor);
  }
  const std::string hardware = status.plan.platform->hardware();
  const std::string where =
      fmt::format("{}, {}", hardware.substr(0, hardware.find(',')), view.transfer);
  ImGui::SameLine();
  ImGui::SetCursorPosX(
      ImGui::GetCursorPosX() +
      std::max(0.0F, ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(where.c_str()).x));
  label(where, dimColor);
  explain(hardware);
}

}  // namespace

void drawInstruments(ImVec2 position, ImVec2 size, const Status& status, const ViewStatus& view,
                     const TimingHistory& history) {
  beginFixedPanel("instruments", position, size);
  // Figures are of the running variants alone, so that they follow a switch at once.
  const std::size_t current = history.framesUnder(status.plan, framesAveraged);
  drawStatusLine(status, view, history, current);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  drawFrameTimes({std::max(em(4), room.x - em(23)), room.y}, history, current);
  ImGui::SameLine(0, em(0.7F));
  drawLegend(history, current);
  ImGui::SameLine(std::max(em(4), room.x - em(23)) + em(11));
  ImGui::BeginGroup();
  drawFigures(status, history, current);
  drawEnergy(ImGui::GetContentRegionAvail(), status.energyErrors);
  ImGui::EndGroup();
  ImGui::End();
}

}  // namespace lockstep::gui
