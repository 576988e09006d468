// The panel below the scene.
#include <algorithm>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/option_widgets.hpp"

namespace lockstep::gui {
namespace {

bool timelineControlsFitBesideTabs() { return ImGui::GetWindowWidth() >= em(48); }

}  // namespace

void InstrumentsPanel::draw(Box box, const PanelContext& context) {
  fixedPanel("instruments", box, {em(0.9F), em(0.4F)}, [&] {
    hairline(box.corner, box.corner + glm::vec2(box.size.x, 0));
    if (settings_.instrumentsOpen) drawGrip(box);
    ImGui::SetCursorPosY(wholeEm(0.34F));
    drawTabButtons();
    drawSwitches(context);
    if (!settings_.instrumentsOpen) return;
    ImGui::SetCursorPosY(wholeEm(2.15F));
    drawTab(context);
  });
}

void InstrumentsPanel::show(Panel tab) {
  settings_.tab = tab;
  settings_.instrumentsOpen = true;
}

void InstrumentsPanel::toggleFreeze() {
  show(Panel::timeline);
  timeline_.toggleFreeze();
}

Command InstrumentsPanel::toggleCompare(const Status& status) {
  show(Panel::compare);
  if (status.comparison.running) return command::StopMeasuring{};
  return compare_.request(status);
}

Command InstrumentsPanel::toggleSolverComparison(const Status& status) {
  show(Panel::solver);
  if (status.solvers.running) return command::StopMeasuring{};
  return solver_.request();
}

void InstrumentsPanel::drawGrip(Box box) {
  ImGui::SetCursorScreenPos(toImGui(box.corner));
  ImGui::InvisibleButton("grip", {std::max(box.size.x, 1.0F), wholeEm(0.3F)});
  explain("Drag to resize the instruments.");
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  ImGui::GetWindowDrawList()->AddRectFilled(
      toImGui(box.corner), toImGui(box.corner + glm::vec2(box.size.x, wholeEm(0.12F))), litColor);
  if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) return;
  const float height = box.corner.y + box.size.y - ImGui::GetIO().MousePos.y + em(0.15F);
  settings_.instrumentsHeight = std::max(height / em(1), leastInstrumentsHeight);
}

void InstrumentsPanel::drawTabButtons() {
  const std::span<const Variant> tabs = optionNamed("panel").type.values;
  for (std::size_t i = 0; i < tabs.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, wholeEm(ImGui::GetWindowWidth() < em(56) ? 0.6F : 1));
    const std::string name = capitalized(tabs[i].name);
    const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
    const glm::vec2 size{widthOf(name), ImGui::GetFrameHeight()};
    if (ImGui::InvisibleButton(name.c_str(), toImGui(size))) show(Panel(i));
    const bool chosen = settings_.instrumentsOpen && settings_.tab == Panel(i);
    drawText({corner.x, corner.y + ImGui::GetStyle().FramePadding.y}, name,
             chosen || ImGui::IsItemHovered() ? textColor : dimColor);
    if (chosen) {
      ImGui::GetWindowDrawList()->AddRectFilled(
          {corner.x, corner.y + size.y}, toImGui(corner + size + glm::vec2(0, wholeEm(0.12F))),
          accentColor);
    }
    explain(tabs[i].summary, {}, std::to_string(i + 1));
  }
}

void InstrumentsPanel::drawSwitches(const PanelContext& context) {
  const bool open = settings_.instrumentsOpen;
  const bool measures = context.status.plan.settings.instruments;
  if (open && measures &&
      ((settings_.tab == Panel::timeline && timelineControlsFitBesideTabs()) ||
       settings_.tab == Panel::physics)) {
    ImGui::SameLine(0, wholeEm(1.4F));
    settings_.tab == Panel::timeline ? timeline_.drawControls() : PhysicsTab::drawControls(context);
  }
  const float gap = wholeEm(0.9F);
  const float fold = ImGui::GetFrameHeight();
  const float width = switchWidth("vsync") + switchWidth("instruments") + 2 * gap + fold;
  const float roomLeft =
      ImGui::GetWindowPos().x + ImGui::GetWindowWidth() - ImGui::GetItemRectMax().x - 2 * gap;
  // A narrow window hides the switches, unless they are needed to turn the instruments on.
  if (roomLeft >= width || !measures) {
    alignRight(width);
    toggle(context, "vsync", SwitchPlace::afterText);
    ImGui::SameLine(0, gap);
    toggle(context, "instruments", SwitchPlace::afterText);
  }
  alignRight(fold);
  if (iconButton(open ? Icon::down : Icon::up,
                 "Collapse or expand the instruments. They keep measuring while collapsed.", "I"))
    settings_.instrumentsOpen = !open;
}

void InstrumentsPanel::drawTab(const PanelContext& context) {
  const Panel tab = settings_.tab;
  if (!context.status.plan.settings.instruments &&
      (tab == Panel::frames || tab == Panel::timeline || tab == Panel::physics)) {
    return label("The instruments are off. The table still times whole steps and frames.",
                 dimColor);
  }
  switch (tab) {
    case Panel::frames:
      return drawFramesTab(context);
    case Panel::timeline:
      if (!timelineControlsFitBesideTabs()) timeline_.drawControls();
      return timeline_.draw(context);
    case Panel::table:
      return drawTableTab(context);
    case Panel::compare:
      return compare_.draw(context);
    case Panel::kernel:
      return drawKernelTab(context);
    case Panel::race:
      return drawRaceTab(context);
    case Panel::solver:
      return solver_.draw(context);
    case Panel::physics:
      return physics_.draw(context);
  }
}

}  // namespace lockstep::gui
