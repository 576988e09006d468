// The look of the panels, and the small widgets that they share.
#pragma once

#include <imgui.h>

#include <string_view>

namespace lockstep::gui {

inline constexpr ImU32 accentColor = IM_COL32(96, 170, 255, 255);
inline constexpr ImU32 warningColor = IM_COL32(255, 186, 92, 255);
inline constexpr ImU32 errorColor = IM_COL32(255, 122, 112, 255);
inline constexpr ImU32 goodColor = IM_COL32(104, 208, 144, 255);
inline constexpr ImU32 gridColor = IM_COL32(255, 255, 255, 28);
inline constexpr ImU32 dimColor = IM_COL32(138, 148, 166, 255);
inline constexpr ImU32 textColor = IM_COL32(226, 231, 240, 255);

// `pixelsPerUnit` is above 1 where the window system, and not we, scales window coordinates.
void applyTheme(float contentScale, float pixelsPerUnit);

// Lengths are given in font heights, so that they follow the display's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

// Starts a panel that fills the given place. End it with ImGui::End.
void beginFixedPanel(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags = 0);

// Text is never taken as a format.
void label(std::string_view text, ImU32 color = textColor);
void wrappedLabel(std::string_view text, ImU32 color = textColor);
void heading(std::string_view text);
// For the last widget, even if it is greyed out.
void explain(std::string_view text, std::string_view obstacle = {});

// The font, compiled in by cmake/embed.cmake.
std::string_view embeddedFile(std::string_view name);

}  // namespace lockstep::gui
