// The panels' text. Any of it may come from a user's file, so these take none of it as a format or
// an id, and show it as plainText makes it.
#pragma once

#include <string>

#include "app/gui/widgets/theme.hpp"

namespace lockstep::gui {

void label(std::string_view text, ImU32 color = textColor);
void strongLabel(std::string_view text, ImU32 color = textColor);
void wrappedLabel(std::string_view text, ImU32 color = textColor);
void heading(std::string_view text);

float widthOf(std::string_view text);
// With an ellipsis for what does not fit on one line.
std::string cutToWidth(std::string_view text, float width);
std::string capitalized(std::string_view text);
// Takes no place in the layout.
void drawText(glm::vec2 corner, std::string_view text, ImU32 color);

}  // namespace lockstep::gui
