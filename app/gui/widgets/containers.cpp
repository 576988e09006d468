#include "app/gui/widgets/containers.hpp"

#include <algorithm>

#include "app/gui/widgets/icons.hpp"

namespace lockstep::gui {

void sharpenEdges() { ImGui::GetWindowDrawList()->_FringeScale = ImGui::GetIO().FontGlobalScale; }

void fixedPanel(const char* name, Box box, glm::vec2 padding, const Content& content) {
  ImGui::SetNextWindowPos(toImGui(box.corner));
  ImGui::SetNextWindowSize(toImGui(glm::max(box.size, 1.0F)));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, toImGui(glm::round(padding)));
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  sharpenEdges();
  ImGui::PushClipRect(toImGui(box.corner), toImGui(box.corner + box.size), false);
  content();
  ImGui::PopClipRect();
  ImGui::End();
}

void column(const char* id, float width, const Content& content) {
  if (ImGui::BeginChild(id, {width, 0})) {
    sharpenEdges();
    content();
  }
  ImGui::EndChild();
  ImGui::SameLine(0, em(0.8F));
}

void card(ImU32 color, const Content& content) {
  const float margin = wholeEm(0.5F);
  const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
  const float width = ImGui::GetContentRegionAvail().x;
  // The box goes under the content, whose height is known only afterwards.
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.ChannelsSplit(2);
  list.ChannelsSetCurrent(1);
  ImGui::SetCursorScreenPos({corner.x, corner.y + margin});
  ImGui::BeginGroup();
  content();
  ImGui::EndGroup();
  const float bottom = ImGui::GetItemRectMax().y + margin;
  list.ChannelsSetCurrent(0);
  list.AddRectFilled({corner.x - margin, corner.y}, {corner.x + width + margin, bottom}, color,
                     em(0.45F));
  list.ChannelsMerge();
  ImGui::SetCursorScreenPos({corner.x, bottom});
  ImGui::Dummy({0, 0});
}

void placeSheet(glm::vec2 size, const Content& begin) {
  const glm::vec2 whole = toGlm(ImGui::GetIO().DisplaySize);
  size = glm::round(glm::max(glm::min(size, whole - em(1)), 1.0F));
  glm::vec2 corner = (whole - size) / 2.0F;
  if (whole.x - size.x > em(sidePanelWidth + 1)) corner.x += em(sidePanelWidth) / 2;
  ImGui::SetNextWindowPos(toImGui(glm::floor(corner)));
  ImGui::SetNextWindowSize(toImGui(size));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {wholeEm(1.3F), wholeEm(0.9F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  begin();
  ImGui::PopStyleVar(2);
}

bool sheetHeading(std::string_view title) {
  sharpenEdges();
  ImGui::AlignTextToFramePadding();
  strongLabel(title);
  alignRight(ImGui::GetFrameHeight());
  return iconButton(Icon::close, "Close this.", "Esc");
}

bool sheet(const char* title, glm::vec2 size, const Content& content) {
  placeSheet(size, [&] {
    ImGui::Begin(title, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  });
  const bool closed = sheetHeading(title);
  content();
  ImGui::End();
  return closed;
}

void hairline(glm::vec2 from, glm::vec2 to) {
  const float thickness = wholeEm(0.04F);
  ImGui::GetWindowDrawList()->AddRectFilled(toImGui(from), toImGui(glm::max(to, from + thickness)),
                                            controlColor);
}

void alignRight(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::floor(ImGui::GetCursorPosX() +
                                  std::max(0.0F, ImGui::GetContentRegionAvail().x - width)));
}

}  // namespace lockstep::gui
