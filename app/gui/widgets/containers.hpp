// What widgets stand on: the fixed panels, their columns and cards, and the sheets over the scene.
#pragma once

#include <functional>

#include "app/gui/panels/layout.hpp"
#include "app/gui/widgets/text.hpp"

namespace lockstep::gui {

using Content = std::function<void()>;

// It paints no background, since clearing the window is far cheaper for a software rasteriser.
void fixedPanel(const char* name, Box box, glm::vec2 padding, const Content& content);
// A column of the panel, with the next beside it.
void column(const char* id, float width, const Content& content);
// A raised box, as wide as there is room for and as tall as its content.
void card(ImU32 color, const Content& content);
// Under a title, and beside the side panel if there is room. Returns whether its cross was clicked.
bool sheet(const char* title, glm::vec2 size, const Content& content);
// The same place and heading, for a dialog that begins its own window.
void beginningSheet(glm::vec2 size, const Content& begin);
bool sheetHeading(std::string_view title);

void hairline(glm::vec2 from, glm::vec2 to);
// Goes on in the same line, so that something of this width ends at the right edge.
void alignRight(float width);
// Narrows the smoothed rim of the current window's shapes to a pixel of the picture being made.
void sharpenEdges();

}  // namespace lockstep::gui
