// Containers for widgets: the fixed panels, their columns and cards, and sheets, which are dialogs
// over the scene.
#pragma once

#include <functional>

#include "app/gui/panels/layout.hpp"
#include "app/gui/widgets/text.hpp"

namespace lockstep::gui {

using Content = std::function<void()>;

// Draws no background: clearing the whole window is far cheaper for a software rasteriser.
void fixedPanel(const char* name, Box box, glm::vec2 padding, const Content& content);
// A column of the panel. The next widget is placed to its right.
void column(const char* id, float width, const Content& content);
// A raised box, as wide as there is room for and as tall as its content.
void card(ImU32 color, const Content& content);
// A titled dialog, clear of the side panel if there is room. Returns whether the user closed it.
bool sheet(const char* title, glm::vec2 size, const Content& content);
// A sheet's placement and heading, for a dialog that begins its own ImGui window.
void placeSheet(glm::vec2 size, const Content& begin);
bool sheetHeading(std::string_view title);

void hairline(glm::vec2 from, glm::vec2 to);
// Continues the current line so that an item of this width ends at the right edge.
void alignRight(float width);
// Narrows the anti-aliasing fringe of the current window's shapes to one pixel of the output image.
void sharpenEdges();

}  // namespace lockstep::gui
