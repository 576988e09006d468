// The recordings that the timeline and Compare show in place of the running scene.
#include <fmt/core.h>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {

void InstrumentsPanel::showRecording(Recording recording, std::string_view part) {
  const std::vector<std::string> labels = recording.labels();
  const auto found = std::ranges::find_if(
      labels, [&](const std::string& each) { return each.find(part) != std::string::npos; });
  show(recording.frames.empty() ? Panel::compare : Panel::timeline);
  // The timeline keeps its scale from one part of a recording to the next.
  const bool sameKind = recordingIn(settings_.tab) != nullptr;
  recording_ = std::move(recording);
  if (!sameKind) timeline_ = {};
  choosePart(found == labels.end() ? 0 : found - labels.begin());
}

void InstrumentsPanel::showLive() {
  if (recordingIn(Panel::timeline) != nullptr) timeline_ = {};
  recording_.reset();
}

void InstrumentsPanel::choosePart(std::size_t part) {
  part_ = part;
  if (const Recording* const trace = recordingIn(Panel::timeline))
    timeline_.showRecorded(trace->frames.at(part).spans);
}

const Recording* InstrumentsPanel::recordingIn(Panel tab) const {
  if (!recording_) return nullptr;
  return tab == (recording_->frames.empty() ? Panel::compare : Panel::timeline) ? &*recording_
                                                                                : nullptr;
}

const ComparisonReport* InstrumentsPanel::recordedComparison() const {
  const Recording* const benchmark = recordingIn(Panel::compare);
  return benchmark != nullptr ? &benchmark->comparisons.at(part_).report : nullptr;
}

void InstrumentsPanel::drawRecordingMenu(const PanelContext& context) {
  if (iconButton(Icon::folder, "Show a saved trace or benchmark here.", {}))
    ImGui::OpenPopup("recordings");
  if (!ImGui::BeginPopup("recordings")) return;
  if (ImGui::Selectable("This run")) context.actions.emplace_back(ShowRecording{});
  if (ImGui::Selectable("A recording from a real GPU"))
    context.actions.emplace_back(ShowRecording{settings_.tab});
  if (ImGui::Selectable("Open a file\u2026"))
    context.actions.emplace_back(PanelAction::browseToOpen);
  ImGui::EndPopup();
}

void InstrumentsPanel::drawRecordingBar(const Recording& recording) {
  const std::vector<std::string> labels = recording.labels();
  ImGui::SetNextItemWidth(std::min(em(24), 0.5F * ImGui::GetContentRegionAvail().x));
  if (beginDropdown("##part", labels.at(part_))) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (listItem(static_cast<int>(i), labels[i], i == part_)) choosePart(i);
    }
    ImGui::EndCombo();
  }
  ImGui::SameLine();
  label(recording.origin + ". This is not the running scene.", warningColor);
}

}  // namespace lockstep::gui
