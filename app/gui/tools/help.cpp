// The list of keys.
#include <algorithm>

#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/gui/window/keys.hpp"

namespace lockstep::gui {
namespace {

// Each word of `keys` is drawn as a key cap.
void drawKeyRow(std::string_view keys, std::string_view effect) {
  glm::vec2 at = toGlm(ImGui::GetCursorScreenPos());
  const float start = at.x;
  while (!keys.empty()) {
    const std::string_view key = keys.substr(0, keys.find(' '));
    keys.remove_prefix(std::min(keys.size(), key.size() + 1));
    const glm::vec2 size =
        glm::round(glm::vec2(std::max(widthOf(key) + em(0.6F), em(1.25F)), em(1.25F)));
    ImGui::GetWindowDrawList()->AddRectFilled(toImGui(at), toImGui(at + size), hoverColor,
                                              em(0.25F));
    drawText(at + (size - glm::vec2(widthOf(key), em(1))) / 2.0F, key, textColor);
    at.x += size.x + wholeEm(0.2F);
  }
  drawText({start + em(6.4F), at.y + em(0.125F)}, effect, dimColor);
  ImGui::Dummy({0, wholeEm(1.25F)});
}

void drawKeyGroup(KeyGroup group, std::string_view name) {
  heading(name);
  if (group == KeyGroup::camera) {
    drawKeyRow("Drag", "Orbit");
    drawKeyRow("Right-drag", "Pan");
    drawKeyRow("Wheel", "Zoom");
    drawKeyRow("Click", "Inspect; double-click follows");
  }
  if (group == KeyGroup::edit) drawKeyRow("Ctrl+drag", "Grab a body");
  for (const KeyBinding& binding : keyBindings()) {
    if (binding.group == group && !binding.label.empty()) drawKeyRow(binding.label, binding.help);
  }
  if (group == KeyGroup::variants) drawKeyRow("Shift", "With any \u201cnext\u201d, goes back");
  if (group == KeyGroup::files) drawKeyRow("Drop", "Open a file or a folder");
  ImGui::Dummy({0, em(0.2F)});
}

}  // namespace

bool drawHelp() {
  return sheet("Keys and mouse", {em(61), em(45.5F)}, [] {
    column("groups", 0, [] {
      // If the list does not fit, shrink its text by up to 25%. Failing that, use fewer columns and
      // scroll.
      ImGui::SetWindowFontScale(1);
      const glm::vec2 fit = toGlm(ImGui::GetWindowSize()) / glm::vec2(em(58), em(41.2F));
      const float fitting = std::min({fit.x, fit.y, 1.0F});
      const float scale = fitting >= 0.75F ? fitting : 1;
      ImGui::SetWindowFontScale(scale);
      const int columns = std::clamp(static_cast<int>(ImGui::GetWindowWidth() / em(19.2F)), 1, 3);
      if (!ImGui::BeginTable("keys", columns)) return;
      ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::floor(em(0.32F))});
      ImGui::TableNextColumn();
      drawKeyGroup(KeyGroup::run, "Run");
      drawKeyGroup(KeyGroup::edit, "Edit");
      drawKeyGroup(KeyGroup::picture, "Picture");
      ImGui::TableNextColumn();
      drawKeyGroup(KeyGroup::camera, "Camera");
      drawKeyGroup(KeyGroup::variants, "Variants");
      ImGui::TableNextColumn();
      drawKeyGroup(KeyGroup::files, "Files");
      drawKeyGroup(KeyGroup::panels, "Panels");
      ImGui::PopStyleVar();
      ImGui::EndTable();
    });
  });
}

}  // namespace lockstep::gui
