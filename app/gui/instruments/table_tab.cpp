// The Table tab: a row of timings for every configuration that has been tried.
#include <fmt/core.h>

#include <algorithm>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

void cell(const std::string& text, ImU32 color = textColor) {
  ImGui::TableNextColumn();
  label(text, color);
}

void speedUpCell(const std::optional<double>& speedUp, bool unreliable) {
  if (unreliable) return cell("unreliable", warningColor);
  if (!speedUp) return cell("-", dimColor);
  cell(fmt::format("{:.{}f}\u00d7", *speedUp, *speedUp < 0.1 ? 3 : 2), *speedUp > 1.05 ? goodColor
                                                                       : *speedUp < 0.95
                                                                           ? errorColor
                                                                           : textColor);
}

void drawScore(const Score& score, bool running, Actions& actions) {
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  ImGui::PushID(static_cast<int>(score.configuration));
  if (ImGui::Selectable("##pin", score.isBaseline, ImGuiSelectableFlags_SpanAllColumns))
    actions.emplace_back(PinBaseline{score.configuration});
  explain(fmt::format(
              "{}\nInterquartile range: {:.0f}% for its step times, {:.0f}% for its frame times.",
              score.label, 100 * score.stepNoise, 100 * score.frameNoise),
          {}, "Click to make it the baseline for the speed-ups.");
  ImGui::PopID();
  ImGui::SameLine(0, 0);
  label(cutToWidth(score.label, ImGui::GetContentRegionAvail().x),
        running ? warningColor : textColor);
  cell(std::to_string(score.frames), dimColor);
  cell(durationLabel(score.stepMs));
  cell(durationLabel(score.stepP95Ms), dimColor);
  speedUpCell(score.stepSpeedUp, score.stepUnreliable);
  cell(durationLabel(score.frameMs));
  cell(durationLabel(score.frameP95Ms), dimColor);
  speedUpCell(score.frameSpeedUp, score.frameUnreliable);
  cell(score.heldByVsync ? "vsync" : "", score.vsyncHidesDifference ? warningColor : dimColor);
}

}  // namespace

void drawTableTab(const PanelContext& context) {
  const auto& [status, view, history, actions, fieldEdit] = context;
  const std::vector<Score> scores = history.scoreboard().scores(view.refreshMs);
  const ImVec2 size{0, ImGui::GetContentRegionAvail().y - ImGui::GetTextLineHeightWithSpacing()};
  constexpr std::array headings{"frames", "step", "p95",       "speed-up",
                                "frame",  "p95 ", "speed-up ", " "};
  const bool narrow = ImGui::GetContentRegionAvail().x < em(48);
  if (size.y > 0 &&
      ImGui::BeginTable("scores", 1 + headings.size(), ImGuiTableFlags_ScrollY, size)) {
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn("configuration", ImGuiTableColumnFlags_WidthStretch);
    // A narrow window hides the less important columns, to leave room for the names.
    for (const std::string_view heading : headings) {
      const bool hidden = narrow && (heading == "frames" || heading.starts_with("p95"));
      ImGui::TableSetupColumn(
          heading.data(),
          ImGuiTableColumnFlags_WidthFixed | (hidden ? ImGuiTableColumnFlags_Disabled : 0),
          em(4.1F));
    }
    ImGui::TableHeadersRow();
    for (const Score& score : scores)
      drawScore(score,
                currentFrames(context) > 0 &&
                    score.configuration == history.records().back().configuration,
                actions);
    ImGui::EndTable();
  }

  if (view.forSlide) return;
  if (ImGui::SmallButton("Clear")) actions.emplace_back(ClearTable{});
  explain("Discard these timings, for example after another program has kept the machine busy.");
  ImGui::SameLine();
  if (std::any_of(scores.begin(), scores.end(),
                  [](const Score& s) { return s.vsyncHidesDifference; })) {
    label(
        "Vsync hides a difference: the steps differ, but the frames wait for the display. Turn it "
        "off to see it.",
        warningColor);
  } else {
    label(
        "Medians of each configuration's last 1,000 frames. Speed-ups are over the lit row; click "
        "to choose it.",
        dimColor);
  }
}

}  // namespace lockstep::gui
