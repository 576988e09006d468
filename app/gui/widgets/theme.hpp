// The look of the panels: colours, fonts and lengths.
#pragma once

#include <glm/glm.hpp>
#include <imgui.h>

#include <string_view>

namespace lockstep::gui {

inline constexpr ImU32 accentColor = IM_COL32(104, 168, 255, 255);
inline constexpr ImU32 warningColor = IM_COL32(255, 186, 92, 255);
inline constexpr ImU32 errorColor = IM_COL32(255, 122, 112, 255);
inline constexpr ImU32 goodColor = IM_COL32(104, 208, 144, 255);
inline constexpr ImU32 gridColor = IM_COL32(255, 255, 255, 28);
inline constexpr ImU32 dimColor = IM_COL32(142, 151, 168, 255);
inline constexpr ImU32 faintColor = IM_COL32(92, 100, 117, 255);
inline constexpr ImU32 textColor = IM_COL32(228, 232, 240, 255);

// Background colours, from the most recessed to the most raised.
inline constexpr ImU32 wellColor = IM_COL32(13, 15, 20, 255);
inline constexpr ImU32 panelColor = IM_COL32(20, 22, 29, 255);
inline constexpr ImU32 cardColor = IM_COL32(27, 30, 39, 255);
inline constexpr ImU32 controlColor = IM_COL32(35, 39, 51, 255);
inline constexpr ImU32 hoverColor = IM_COL32(48, 54, 70, 255);
inline constexpr ImU32 chosenColor = IM_COL32(44, 82, 138, 255);
inline constexpr ImU32 litColor = IM_COL32(62, 120, 204, 255);

struct ThemeScale {
  int fontPixels = 0;
  float pixelsPerUnit = 1;
  float density = 1;  // above 1 while the panels are captured at a size larger than the window

  bool operator==(const ThemeScale&) const = default;
};

// Call between frames. It rebuilds the fonts, so Window::reloadFonts must follow.
void applyTheme(ThemeScale scale);

// The light theme is the dark one with each colour's lightness turned upside down.
ImU32 inLightTheme(ImU32 color);
// In place of ImGui::Render.
void finishPanels(bool isLight);

// Lengths are given in font heights, so that they follow the display's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }
// Like em(), but rounded to a whole unit so that edges stay sharp.
inline float wholeEm(float count) { return glm::max(1.0F, glm::round(em(count))); }

inline glm::vec2 toGlm(ImVec2 v) { return {v.x, v.y}; }
inline ImVec2 toImGui(glm::vec2 v) { return {v.x, v.y}; }

ImFont* strongFont();
ImFont* codeFont();

// The typefaces of headings and of code, compiled in by cmake/embed.cmake.
std::string_view embeddedFile(std::string_view name);

}  // namespace lockstep::gui
