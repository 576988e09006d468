// Text for the panels. It may come from a user's file, so these functions sanitise it with
// plainText and never treat it as a format string or an ImGui id.
#pragma once

#include <string>

#include "app/gui/widgets/theme.hpp"

namespace lockstep::gui {

void label(std::string_view text, ImU32 color = textColor);
void strongLabel(std::string_view text, ImU32 color = textColor);
void wrappedLabel(std::string_view text, ImU32 color = textColor);
void heading(std::string_view text);

float widthOf(std::string_view text);
// Truncates the text with an ellipsis, to fit on one line of this width.
std::string cutToWidth(std::string_view text, float width);
std::string capitalized(std::string_view text);
// Draws at `corner` without adding an item to the layout.
void drawText(glm::vec2 corner, std::string_view text, ImU32 color);

}  // namespace lockstep::gui
