#include "app/gui/widgets/widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep::gui {

std::string beginRow(std::string_view name, std::string_view help, float indent) {
  const float start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  label(name, dimColor);
  explain(help);
  ImGui::SameLine();
  ImGui::SetCursorPosX(start + indent);
  ImGui::SetNextItemWidth(-FLT_MIN);
  return fmt::format("##{}", name);
}

bool beginDropdown(const std::string& id, std::string_view shown, ImFont* font) {
  const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
  const glm::vec2 size{ImGui::CalcItemWidth(), ImGui::GetFrameHeight()};
  const glm::vec2 padding = toGlm(ImGui::GetStyle().FramePadding);
  // The text and arrow belong on top of the frame, but must be drawn before BeginCombo, which
  // switches to the popup's window when open. Two channels restore the order.
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.ChannelsSplit(2);
  list.ChannelsSetCurrent(1);
  ImGui::PushFont(font);
  drawText(corner + padding, cutToWidth(shown, size.x - padding.x - em(1.4F)), textColor);
  ImGui::PopFont();
  drawIcon(Icon::down, corner + glm::vec2(size.x - em(0.8F), size.y / 2), dimColor);
  list.ChannelsSetCurrent(0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding.x, wholeEm(0.4F)});
  const bool open = ImGui::BeginCombo(
      id.c_str(), nullptr, ImGuiComboFlags_HeightLargest | ImGuiComboFlags_NoArrowButton);
  ImGui::PopStyleVar();
  list.ChannelsMerge();
  if (open) sharpenEdges();
  return open;
}

bool listItem(int id, std::string_view text, bool chosen, std::optional<Icon> icon) {
  const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
  const float indent = icon ? em(1.6F) : 0;
  const float room = ImGui::GetContentRegionAvail().x - indent;
  ImGui::PushID(id);
  const bool clicked = ImGui::Selectable("##item", chosen);
  ImGui::PopID();
  if (icon) drawIcon(*icon, glm::round(corner + glm::vec2(em(0.65F), em(0.5F))), dimColor);
  drawText({corner.x + indent, corner.y}, cutToWidth(text, room), textColor);
  return clicked;
}

float switchWidth(std::string_view text) { return std::ceil(widthOf(text) + em(2.1F)); }

bool switchRow(std::string_view text, bool on, SwitchPlace place) {
  const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
  const float room = place == SwitchPlace::atTheEdge ? ImGui::GetContentRegionAvail().x : 0;
  const glm::vec2 size{std::max(room, switchWidth(text)), ImGui::GetFrameHeight()};
  const bool clicked = ImGui::InvisibleButton(std::string(text).c_str(), toImGui(size));
  drawText({corner.x, corner.y + ImGui::GetStyle().FramePadding.y}, text,
           ImGui::IsItemHovered() ? textColor : dimColor);

  const float radius = wholeEm(0.44F);
  const glm::vec2 right = glm::round(corner + glm::vec2(size.x - radius, size.y / 2));
  const glm::vec2 left = right - glm::vec2(wholeEm(0.75F), 0);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(toImGui(left - radius), toImGui(right + radius), on ? litColor : hoverColor,
                     radius);
  list.AddCircleFilled(toImGui(on ? right : left), radius - em(0.12F), on ? textColor : dimColor);
  return clicked;
}

std::optional<float> slider(const std::string& id, float value, const SliderScale& scale) {
  const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
  const glm::vec2 size{std::max(ImGui::CalcItemWidth(), 1.0F), ImGui::GetFrameHeight()};
  ImGui::InvisibleButton(id.c_str(), toImGui(size));
  const float knob = em(0.38F);
  const float textRoom =
      std::max(widthOf(scale.text(scale.least)), widthOf(scale.text(scale.most)));
  const float from = corner.x + knob;
  const float length = std::max(size.x - 2 * knob - textRoom - em(0.6F), 1.0F);

  // During a drag, show the pointer's value, because the simulation's may lag well behind.
  float& held = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID(id.c_str()));
  const bool active = ImGui::IsItemActive() && ImGui::IsMousePosValid();
  const float before = active && !ImGui::IsItemActivated() ? held : value;
  const float pointedAt = std::clamp((ImGui::GetIO().MousePos.x - from) / length, 0.0F, 1.0F);
  const float now =
      active ? scale.step * std::round(std::lerp(scale.least, scale.most, pointedAt) / scale.step) +
                   0.0F
             : value;
  held = now;

  const auto placeOf = [&](float each) {
    return from + length * std::clamp((each - scale.least) / (scale.most - scale.least), 0.F, 1.F);
  };
  const float middle = std::round(corner.y + size.y / 2);
  const float half = wholeEm(0.1F);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto track = [&](float a, float b, ImU32 color) {
    list.AddRectFilled({std::min(a, b) - half, middle - half},
                       {std::max(a, b) + half, middle + half}, color, half);
  };
  track(from, from + length, hoverColor);
  track(placeOf(0), placeOf(now), litColor);
  list.AddCircleFilled({placeOf(now), middle}, knob, active ? accentColor : textColor);
  const std::string text = scale.text(now);
  drawText(corner + glm::vec2(size.x - widthOf(text), ImGui::GetStyle().FramePadding.y), text,
           textColor);
  return now != before ? std::optional(now) : std::nullopt;
}

bool choiceButton(std::string_view text, bool chosen, float width) {
  const ImVec4& lit = ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive);
  if (chosen) {
    ImGui::PushStyleColor(ImGuiCol_Button, lit);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit);
  }
  const bool clicked = ImGui::Button(std::string(text).c_str(), {width, 0});
  if (chosen) ImGui::PopStyleColor(2);
  return clicked;
}

std::optional<std::size_t> buttonRow(std::span<const Variant> buttons) {
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float room = ImGui::GetContentRegionAvail().x + gap;
  const float width = std::floor(room / static_cast<float>(buttons.size())) - gap;
  std::optional<std::size_t> clicked;
  for (std::size_t i = 0; i < buttons.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    if (choiceButton(buttons[i].name, false, i + 1 < buttons.size() ? width : -FLT_MIN))
      clicked = i;
    explain(buttons[i].summary);
  }
  return clicked;
}

std::optional<std::size_t> segments(std::span<const Variant> choices, std::size_t chosen) {
  const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
  const float room = std::max(ImGui::GetContentRegionAvail().x, em(1));
  const float rim = wholeEm(0.12F);
  glm::vec2 size{0, ImGui::GetFrameHeight() + 2 * rim};
  // Each gets its text's width, and an equal part of the rest.
  float spare = room;
  for (const Variant& choice : choices) spare -= widthOf(choice.name);
  float left = 0;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(toImGui(corner), {corner.x + room, corner.y + size.y}, wellColor, em(0.42F));
  std::optional<std::size_t> clicked;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const std::string name(choices[i].name);
    left += std::exchange(
        size.x, std::max(widthOf(name) + spare / static_cast<float>(choices.size()), 1.0F));
    const glm::vec2 from = glm::round(corner + glm::vec2(left, 0));
    ImGui::SetCursorScreenPos(toImGui(from));
    if (ImGui::InvisibleButton(name.c_str(), toImGui(size))) clicked = i;
    if (i == chosen)
      list.AddRectFilled(toImGui(from + rim), toImGui(glm::round(from + size - rim)), hoverColor,
                         em(0.32F));
    drawText(from + (size - glm::vec2(widthOf(name), em(1))) / 2.0F, name,
             i == chosen || ImGui::IsItemHovered() ? textColor : dimColor);
    explain(choices[i].summary);
  }
  return clicked;
}

void figure(std::string_view name, const std::string& value, std::string_view help, ImU32 color) {
  ImGui::BeginGroup();
  label(name, dimColor);
  ImGui::SameLine(wholeEm(6.6F));
  label(value, color);
  ImGui::EndGroup();
  explain(help);
}

std::string quantityText(double value, std::string_view unit) {
  const bool hasFactor = unit.find(' ') != std::string_view::npos;
  return fmt::format("{:.5g}{}{}", value, unit.empty() ? "" : hasFactor ? " \u00d7 " : " ", unit);
}

// The rendering stages have dark colours, so that the simulation's stages stand out.
ImU32 colorOf(Stage stage) {
  constexpr std::array<ImU32, stageTable.size()> colors{
      IM_COL32(74, 144, 235, 255), IM_COL32(110, 214, 224, 255), IM_COL32(240, 150, 70, 255),
      IM_COL32(232, 200, 90, 255), IM_COL32(92, 190, 130, 255),  IM_COL32(140, 130, 245, 255),
      IM_COL32(238, 96, 96, 255),  IM_COL32(200, 220, 130, 255), IM_COL32(238, 130, 190, 255),
      IM_COL32(104, 92, 164, 255), IM_COL32(72, 82, 112, 255),   IM_COL32(190, 140, 105, 255),
      IM_COL32(44, 50, 66, 255),   IM_COL32(150, 190, 160, 255)};
  return colors.at(static_cast<std::size_t>(stage));
}

}  // namespace lockstep::gui
