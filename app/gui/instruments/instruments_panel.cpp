// The panel below the scene.
#include <fmt/core.h>

#include <algorithm>

#include "app/gui/instruments/tabs.hpp"
#include "app/gui/widgets/option_widgets.hpp"

namespace lockstep::gui {
namespace {

bool timelineControlsFitBesideTabs() { return ImGui::GetWindowWidth() >= em(48); }

// In a narrow window, the measures take the room of two tabs that are about gravity.
bool hasButton(Panel tab, const Status& status) {
  if (!status.readings.measures) return tab != Panel::measures;
  return ImGui::GetWindowWidth() >= em(38) || (tab != Panel::kernel && tab != Panel::race);
}

}  // namespace

void InstrumentsPanel::draw(Box box, const PanelContext& context) {
  if (recordedComparison() != nullptr &&
      (context.status.comparison.running || context.status.sweep.running))
    showLive();
  fixedPanel("instruments", box, {em(0.9F), em(0.4F)}, [&] {
    hairline(box.corner, box.corner + glm::vec2(box.size.x, 0));
    if (settings_.instrumentsOpen) drawGrip(box);
    ImGui::SetCursorPosY(wholeEm(0.34F));
    drawTabButtons(context.status);
    drawSwitches(context);
    if (!settings_.instrumentsOpen) return;
    ImGui::SetCursorPosY(wholeEm(2.15F));
    drawTab(context);
  });
}

void InstrumentsPanel::drawSlide(Box box, const PanelContext& context) {
  const Status& status = context.status;
  const Panel tab = shownTab(status);
  const Recording* const recording = recordingIn(tab);
  const std::string hardware = status.plan.platform->hardware();
  fixedPanel("slide", box, {em(1.4F), em(1.1F)}, [&] {
    const bool swept =
        tab == Panel::compare && recording == nullptr && !status.sweep.curves.empty();
    strongLabel(
        swept
            ? fmt::format("Each kernel, over a range of the option {}.", status.sweep.option)
            : std::string(optionNamed("panel").type.values[static_cast<std::size_t>(tab)].summary));
    label(recording != nullptr
              ? fmt::format("{}: {}", recording->origin, recording->labels().at(part_))
          : swept && status.sweep.option == "bodies"
              ? "On " + hardware.substr(0, hardware.find(','))
              : fmt::format("{}{}, on {}",
                            std::filesystem::path(status.subject()).filename().string(),
                            status.showsProblem()
                                ? ""
                                : fmt::format(", {} bodies", countLabel(status.workload.bodies)),
                            hardware.substr(0, hardware.find(','))),
          dimColor);
    ImGui::Dummy({0, em(0.3F)});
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
  if (status.comparison.running || status.sweep.running) return command::StopMeasuring{};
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

void InstrumentsPanel::drawTabButtons(const Status& status) {
  const std::span<const Variant> tabs = optionNamed("panel").type.values;
  for (std::size_t i = 0; i < tabs.size(); ++i) {
    if (!hasButton(Panel(i), status) && Panel(i) != shownTab(status)) continue;
    if (i > 0) ImGui::SameLine(0, wholeEm(ImGui::GetWindowWidth() < em(56) ? 0.6F : 1));
    const std::string name = capitalized(tabs[i].name);
    const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
    const glm::vec2 size{widthOf(name), ImGui::GetFrameHeight()};
    if (ImGui::InvisibleButton(name.c_str(), toImGui(size))) show(Panel(i));
    const bool chosen = settings_.instrumentsOpen && shownTab(status) == Panel(i);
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
  const Panel tab = shownTab(context.status);
  const bool timeline = tab == Panel::timeline && (measures || recordingIn(tab) != nullptr);
  if (open && (timeline ? timelineControlsFitBesideTabs() : tab == Panel::kernel)) {
    ImGui::SameLine(0, wholeEm(1.4F));
    timeline ? timeline_.drawControls() : kernel_.drawControls();
  }
  if (open && measures && tab == Panel::physics && timelineControlsFitBesideTabs()) {
    ImGui::SameLine(0, wholeEm(1.4F));
    ImGui::AlignTextToFramePadding();
    PhysicsTab::drawSpan(context.status);
  }
  const float gap = wholeEm(0.9F);
  const float fold = ImGui::GetFrameHeight();
  const bool takesRecordings = open && (tab == Panel::timeline || tab == Panel::compare);
  const float icons = fold * (takesRecordings ? 3.0F : open ? 2.0F : 1.0F);
  const float width = switchWidth("vsync") + switchWidth("instruments") + 2 * gap + icons;
  const float roomLeft =
      ImGui::GetWindowPos().x + ImGui::GetWindowWidth() - ImGui::GetItemRectMax().x - 2 * gap;
  // A narrow window hides the switches, unless they are needed to turn the instruments on.
  if (roomLeft >= width || !measures) {
    alignRight(width);
    toggle(context, "vsync", SwitchPlace::afterText);
    ImGui::SameLine(0, gap);
    toggle(context, "instruments", SwitchPlace::afterText);
  }
  alignRight(icons);
  if (takesRecordings) {
    drawRecordingMenu(context);
    ImGui::SameLine(0, 0);
  }
  if (open) {
    if (iconButton(Icon::save, "Save this tab as a CSV table, and as a picture for slides.",
                   "Ctrl+E"))
      context.actions.emplace_back(ViewAction::exportInstrument);
    ImGui::SameLine(0, 0);
  }
  if (iconButton(open ? Icon::down : Icon::up,
                 "Collapse or expand the instruments. They keep measuring while collapsed.", "I"))
    settings_.instrumentsOpen = !open;
}

void InstrumentsPanel::drawTab(const PanelContext& context) {
  const Panel tab = shownTab(context.status);
  const Recording* const recording = recordingIn(tab);
  if (recording != nullptr && !context.view.forSlide) drawRecordingBar(*recording);
  if (recording == nullptr && !context.status.plan.settings.instruments &&
      (tab == Panel::frames || tab == Panel::timeline || tab == Panel::physics)) {
    return label("The instruments are off. The table still times whole steps and frames.",
                 dimColor);
  }
  switch (tab) {
    case Panel::frames:
      return drawFramesTab(context);
    case Panel::timeline:
      if (!timelineControlsFitBesideTabs() && !context.view.forSlide) timeline_.drawControls();
      return timeline_.draw(context);
    case Panel::table:
      return drawTableTab(context);
    case Panel::compare:
      return recording != nullptr ? drawBars(*recordedComparison()) : compare_.draw(context);
    case Panel::kernel:
      return kernel_.draw(context);
    case Panel::race:
      return drawRaceTab(context);
    case Panel::solver:
      return solver_.draw(context);
    case Panel::physics:
      if (context.view.forSlide) PhysicsTab::drawSpan(context.status);
      return physics_.draw(context);
    case Panel::measures:
      return measures_.draw(context);
  }
}

}  // namespace lockstep::gui
