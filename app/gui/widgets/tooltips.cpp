#include "app/gui/widgets/tooltips.hpp"

#include "app/gui/widgets/containers.hpp"

namespace lockstep::gui {

void explain(std::string_view text, std::string_view unavailableReason, std::string_view hint) {
  if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) &&
      static_cast<TooltipClock*>(ImGui::GetIO().UserData)->admits())
    readOut(text, unavailableReason, hint);
}

void readOut(std::string_view text, std::string_view unavailableReason, std::string_view hint) {
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {wholeEm(0.7F), wholeEm(0.5F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
  ImGui::BeginTooltip();
  sharpenEdges();
  ImGui::PushTextWrapPos(em(22));
  label(text);
  if (!unavailableReason.empty())
    label("Unavailable: " + std::string(unavailableReason) + ".", warningColor);
  if (!hint.empty()) label(hint, dimColor);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar(3);
}

void TooltipClock::tick(const FrameInput& input, double now) {
  ImGui::GetIO().UserData = this;
  if (input.pointer) restingSince_ = now;
  if (input.button || input.shortcut || !input.characters.empty() || ImGui::IsAnyMouseDown())
    restingSince_.reset();
  // Once a tooltip is showing, the next one appears without delay.
  showing_ = restingSince_ && asked_ && (showing_ || now >= dueAt());
  asked_ = false;
}

std::optional<double> TooltipClock::dueAt() const {
  constexpr double restSeconds = 0.45;
  if (!restingSince_ || !asked_ || showing_) return std::nullopt;
  return *restingSince_ + restSeconds;
}

bool TooltipClock::admits() {
  asked_ = true;
  return showing_;
}

}  // namespace lockstep::gui
