#include "app/gui/widgets/theme.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "render/gl/gl.hpp"

namespace lockstep::gui {
namespace {

void loadFonts(float pixels) {
  // Latin, Greek and Cyrillic, for file names, and punctuation.
  static constexpr std::array<ImWchar, 7> ranges{0x20, 0x17F, 0x391, 0x45F, 0x2010, 0x2026, 0};
  // Comments in code have some mathematics too.
  static constexpr std::array<ImWchar, 9> codeRanges{0x20,   0x17F,  0x391,  0x45F, 0x2010,
                                                     0x209C, 0x2190, 0x2265, 0};
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  const std::string_view forCode = embeddedFile("JetBrainsMono-Regular.ttf");
  for (const std::string_view font :
       {render::embeddedFile("Inter-Regular.otf"), embeddedFile("Inter-SemiBold.otf"), forCode}) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = pixels < 24 ? 3 : pixels < 48 ? 2 : 1;
    config.RasterizerMultiply = pixels < 24 ? 1.15F : 1;
    atlas.AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                               pixels, &config,
                               font.data() == forCode.data() ? codeRanges.data() : ranges.data());
  }
}

ImGuiStyle styleAtScale(float scale) {
  ImGuiStyle style;
  style.WindowPadding = {14, 10};
  style.FramePadding = {8, 3};
  style.ItemSpacing = {6, 5};
  style.WindowMinSize = {4, 4};
  style.WindowBorderSize = 0;
  style.WindowRounding = 8;
  style.ChildRounding = 6;
  style.FrameRounding = 5;
  style.PopupRounding = 6;
  style.ScrollbarSize = 9;
  style.DisabledAlpha = 0.45F;
  style.ScaleAllSizes(scale);

  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  paint(textColor, {ImGuiCol_Text});
  paint(dimColor, {ImGuiCol_TextDisabled});
  paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ModalWindowDimBg, ImGuiCol_NavHighlight});
  paint(cardColor, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
  paint(controlColor, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
  paint(hoverColor, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                     ImGuiCol_Border, ImGuiCol_ScrollbarGrab});
  paint(faintColor, {ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  paint(chosenColor, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_Header,
                      ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  return style;
}

}  // namespace

void applyTheme(ThemeScale scale) {
  const auto pixels = static_cast<float>(scale.fontPixels);
  const float height = pixels / scale.pixelsPerUnit;
  const float rasterized = std::clamp(std::round(pixels * scale.density), 6.0F, 160.0F);
  loadFonts(rasterized);
  ImGui::GetIO().FontGlobalScale = height / rasterized;
  ImGui::GetStyle() = styleAtScale(height / 16);
  ImGui::GetStyle().CircleTessellationMaxError = 0.15F * height / rasterized;
}

ImU32 inLightTheme(ImU32 color) {
  const glm::ivec3 channels = glm::ivec3(glm::uvec3(color, color >> 8U, color >> 16U) & 255U);
  const glm::ivec3 turned = channels + 255 - std::max({channels.r, channels.g, channels.b}) -
                            std::min({channels.r, channels.g, channels.b});
  return IM_COL32(turned.r, turned.g, turned.b, color >> 24U);
}

void finishPanels(bool isLight) {
  ImGui::Render();
  const ImDrawData& panels = *ImGui::GetDrawData();
  // CmdLists is an array or a vector, by the version of Dear ImGui.
  for (int list = 0; isLight && list < panels.CmdListsCount; ++list) {
    for (ImDrawVert& vertex : panels.CmdLists[list]->VtxBuffer)
      vertex.col = inLightTheme(vertex.col);
  }
}

ImFont* strongFont() { return ImGui::GetIO().Fonts->Fonts[1]; }
ImFont* codeFont() { return ImGui::GetIO().Fonts->Fonts[2]; }

}  // namespace lockstep::gui
