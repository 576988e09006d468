// Where the panels go. They share the window with the scene, and never cover it.
#pragma once

#include <glm/glm.hpp>

#include "engine/config/options.hpp"

namespace lockstep::gui {

enum class SidePage { simulation, view, capture, learn, edit };

// In font heights. The instruments' heights include their row of tabs.
inline constexpr float sidePanelWidth = 18;
inline constexpr float usualInstrumentsHeight = 13.5F;
inline constexpr float leastInstrumentsHeight = 9;

struct PanelSettings {
  SidePage page = SidePage::simulation;
  Panel tab = Panel::frames;
  bool instrumentsOpen = true;
  float instrumentsHeight = usualInstrumentsHeight;
  int textPercent = 100;  // percent of the automatic text size
  bool codeOpen = false;  // not kept from one start to the next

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

// The largest rectangle with the aspect ratio of `shape`, centred in `room`.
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
  Box code{};
  bool isLight = false;  // its theme
};

Layout layoutOf(glm::vec2 whole, float fontHeight, const PanelSettings& settings, bool panelsShown);
// For an FCLIB problem, which has no bodies to draw: the instruments replace the scene and the
// transport bar.
Layout withoutScene(Layout layout);

// The font height in pixels. It follows the display's scale, and grows in a large window.
int fontPixelsFor(glm::ivec2 windowPixels, float contentScale, int textPercent);

// The scene's viewport when the whole layout is scaled to fit `picture`.
Viewport sceneIn(const Layout& layout, glm::ivec2 picture);
// The panels' font height in pixels when the layout is scaled to fit `picture`.
int fontPixelsIn(const Layout& layout, glm::ivec2 picture);

}  // namespace lockstep::gui
