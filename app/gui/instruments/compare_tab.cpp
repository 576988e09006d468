// "Compare all": a bar for each value of one option, with its time, spread and error.
#include <fmt/core.h>

#include <algorithm>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/compared_bars.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

constexpr std::string_view sweepPrefix = "sweep ";

// The options that have a part in the run, and then the sweeps that do.
std::vector<std::string> experimentsFor(const Status& status) {
  std::vector<std::string> names;
  for (const std::string_view name : comparableOptions) {
    const std::string inUse = status.inUse(optionNamed(name));
    if (inUse != notUsed && inUse != automatic) names.emplace_back(name);
  }
  for (const std::string_view name : sweptOptions) {
    if (canSweep(name, status.plan, status.workload))
      names.push_back(std::string(sweepPrefix).append(name));
  }
  return names;
}

std::string experimentOf(const std::string& chosen, const Status& status) {
  const std::vector<std::string> names = experimentsFor(status);
  if (std::ranges::count(names, chosen) > 0) return chosen;
  return status.workload.rigid ? "solver" : names.front();
}

ImU32 fillOf(const ComparedBar& bar) {
  if (bar.wrong) return errorColor;
  return bar.unreliable ? faintColor : bar.fastest ? goodColor : colorOf(Stage::forces);
}
ImU32 colorOfSpread(const ComparedBar& bar) { return bar.unreliable ? warningColor : dimColor; }
ImU32 colorOfError(const ComparedBar& bar) {
  return bar.wrong ? errorColor : bar.unchecked ? warningColor : dimColor;
}

bool fitSideBySide(std::span<const ComparedBar> bars, ImVec2 room) {
  const float slot = room.x / static_cast<float>(bars.size());
  const auto collide = [&](const ComparedBar& a, const ComparedBar& b) {
    return (widthOf(a.name) + widthOf(b.name)) / 2 + em(0.2F) > slot;
  };
  return slot >= widthOf("unreliable") + em(0.2F) && room.y >= em(7) &&
         std::ranges::adjacent_find(bars, collide) == bars.end();
}

void drawVerticalBars(std::span<const ComparedBar> bars) {
  const Plot plot("bars", ImGui::GetContentRegionAvail(), {0, static_cast<double>(bars.size())},
                  {0, 1});
  const float floor = plot.at(0, 0).y - em(2.4F);
  const float tallest = floor - plot.at(0, 1).y - em(2.4F);
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const ComparedBar& bar = bars[i];
    const float left = plot.at(static_cast<double>(i), 0).x;
    const float right = plot.at(static_cast<double>(i + 1), 0).x;
    const float middle = (left + right) / 2;
    const float top = floor - std::max(1.0F, tallest * bar.length.value_or(0));
    const float half = std::min(em(2.5F), 0.36F * (right - left));
    const ImU32 color = bar.length ? textColor : dimColor;
    if (bar.length)
      ImGui::GetWindowDrawList()->AddRectFilled({middle - half, top}, {middle + half, floor},
                                                fillOf(bar));
    plot.text({middle, top - em(bar.length ? 1.1F : 0.1F)}, {0.5F, 1}, bar.time, color);
    plot.text({middle, top - em(0.1F)}, {0.5F, 1}, bar.spread, colorOfSpread(bar));
    plot.text({middle, floor + em(0.15F)}, {0.5F, 0}, bar.name, color);
    plot.text({middle, floor + em(1.2F)}, {0.5F, 0}, bar.error, colorOfError(bar));
    if (!bar.details.empty() && ImGui::IsItemHovered() &&
        ImGui::IsMouseHoveringRect({left, plot.at(0, 1).y}, {right, plot.at(0, 0).y}))
      readOut(bar.details);
  }
}

// Horizontal bars, each below its line of text.
void drawHorizontalBars(std::span<const ComparedBar> bars) {
  column("bars", 0, [&] {
    const float width = std::max(ImGui::GetContentRegionAvail().x, em(18));
    for (const ComparedBar& bar : bars) {
      const glm::vec2 at = toGlm(ImGui::GetCursorScreenPos());
      const auto cell = [&](float endShare, const std::string& text, ImU32 color) {
        drawText({at.x + endShare * width - widthOf(text), at.y}, text, color);
      };
      const ImU32 color = bar.length ? textColor : dimColor;
      drawText(at, bar.name, color);
      cell(0.48F, bar.time, color);
      cell(0.72F, bar.spread, colorOfSpread(bar));
      cell(1, bar.error, colorOfError(bar));
      if (bar.length) {
        ImGui::GetWindowDrawList()->AddRectFilled(
            {at.x, at.y + wholeEm(1.05F)},
            {at.x + std::max(1.0F, width * *bar.length), at.y + wholeEm(1.35F)}, fillOf(bar));
      }
      ImGui::Dummy({width, wholeEm(1.35F)});
      if (!bar.details.empty() && ImGui::IsItemHovered()) readOut(bar.details);
    }
  });
}

}  // namespace

void drawBars(const ComparisonReport& report) {
  const std::vector<ComparedBar> bars = barsOf(report);
  fitSideBySide(bars, ImGui::GetContentRegionAvail()) ? drawVerticalBars(bars)
                                                      : drawHorizontalBars(bars);
}

Command CompareTab::request(const Status& status) const {
  const std::string name = experimentOf(chosen_, status);
  if (name.starts_with(sweepPrefix)) return command::Sweep{name.substr(sweepPrefix.size())};
  return command::Compare{name};
}

void CompareTab::draw(const PanelContext& context) {
  const Status& status = context.status;
  const ComparisonReport& report = status.comparison;
  const SweepReport& sweep = status.sweep;
  // A lesson may have begun it.
  if (report.running) chosen_ = report.option;
  const auto caption = [&] {
    if (!sweep.curves.empty())
      wrappedLabel(sweep.option == "bodies"
                       ? "Whole steps, on cubes of random bodies. A hollow point is unreliable."
                       : "Whole steps, from one state. A hollow point is unreliable.",
                   dimColor);
    if (report.rows.empty()) return;
    wrappedLabel(fmt::format("Each {} from the state at step {}. Each bar shows the time of {}, "
                             "its spread, and the {}.",
                             report.option, report.fromStep, report.timeOf, report.errorOf),
                 dimColor);
  };
  if (context.view.forSlide) caption();
  controlColumn(context, "choice", em(ImGui::GetContentRegionAvail().x < em(40) ? 9 : 11), [&] {
    const std::string current = experimentOf(chosen_, status);
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (beginDropdown("##axis", current)) {
      for (const std::string& name : experimentsFor(status)) {
        if (ImGui::Selectable(name.c_str(), name == current)) chosen_ = name;
        explain(name.starts_with(sweepPrefix)
                    ? "A curve for each kernel, over that option's values."
                    : fmt::format("{}.", optionNamed(name).help));
      }
      ImGui::EndCombo();
    } else {
      explain("The option whose values are compared. All other options stay as they are.");
    }
    if (ImGui::Button(report.running || sweep.running ? "Stop" : "Compare all", {-FLT_MIN, 0}))
      context.actions.emplace_back(ToggleCompare{});
    explain("Measure the time and the error of each value, on a copy of the current state (C).");
    caption();
  });
  if (!sweep.curves.empty()) return drawSweep(sweep);
  if (!report.rows.empty()) return drawBars(report);
  wrappedLabel(
      "Choose an option to vary. Each of its values then runs from the current state, while the "
      "scene is paused.",
      dimColor);
}

}  // namespace lockstep::gui
