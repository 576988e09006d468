// Where the panels go. They share the window with the scene, and never cover it.
#pragma once

#include <glm/glm.hpp>

#include "engine/config/options.hpp"

namespace lockstep::gui {

enum class SidePage { simulation, view, capture };

// In font heights. The instruments' include their row of tabs.
inline constexpr float sidePanelWidth = 18;
inline constexpr float usualInstrumentsHeight = 13.5F;
inline constexpr float leastInstrumentsHeight = 9;

struct PanelSettings {
  SidePage page = SidePage::simulation;
  Panel tab = Panel::frames;
  bool instrumentsOpen = true;
  float instrumentsHeight = usualInstrumentsHeight;
  int textPercent = 100;  // of the size that suits the window

  bool operator==(const PanelSettings&) const = default;
};

// In the window's coordinates, from its top left.
struct Box {
  glm::vec2 corner{0};
  glm::vec2 size{0};
};

// In pixels from the bottom left, as OpenGL counts.
struct Viewport {
  glm::ivec2 origin;
  glm::ivec2 size;
};

// The largest part of `room` that has this shape, in its middle.
Viewport fitted(glm::vec2 shape, Viewport room);

struct Layout {
  glm::vec2 whole{1};
  float fontHeight = 0;
  bool panelsShown = false;
  Box scene{{0, 0}, {1, 1}};
  Box side{};
  Box transport{};
  Box instruments{};
  Box statusLine{};
  bool sceneShown = true;
};

Layout layoutOf(glm::vec2 whole, float fontHeight, const PanelSettings& settings, bool panelsShown);
// For a subject that has no picture: the instruments take the place of the scene and the transport.
Layout withoutScene(Layout layout);

// It follows the display's scale, and grows with a window that has room for more.
int fontPixelsFor(glm::ivec2 windowPixels, float contentScale, int textPercent);

// Where the scene falls when the whole layout is fitted into a picture.
Viewport sceneIn(const Layout& layout, glm::ivec2 picture);
// How many pixels high the panels' text then is.
int fontPixelsIn(const Layout& layout, glm::ivec2 picture);

}  // namespace lockstep::gui
