#include "app/gui/panels/layout.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::gui {

Viewport fitted(glm::vec2 shape, Viewport room) {
  const glm::vec2 times = glm::vec2(room.size) / shape;
  const glm::ivec2 size = glm::max(glm::round(shape * std::min(times.x, times.y)), 1.0F);
  return {room.origin + (room.size - size) / 2, size};
}

Layout layoutOf(glm::vec2 whole, float fontHeight, const PanelSettings& settings,
                bool panelsShown) {
  whole = glm::max(whole, 1.0F);
  if (!panelsShown) return {whole, fontHeight, false, {{0, 0}, whole}};
  // In a small window, each panel is limited to a fraction of the window.
  const auto length = [&](float fontHeights, float most) {
    return std::min(std::round(fontHeights * fontHeight), std::floor(most));
  };
  const float side = length(sidePanelWidth, 0.45F * whole.x);
  const float status = length(1.65F, 0.08F * whole.y);
  const float transport = length(2.5F, 0.12F * whole.y);
  const float instruments =
      length(settings.instrumentsOpen ? settings.instrumentsHeight : 2, 0.5F * whole.y);
  const glm::vec2 scene = whole - glm::vec2(side, transport + instruments + status);
  // Room for a hundred columns, if the scene keeps enough.
  const float code = settings.codeOpen ? length(50, 0.6F * scene.x) : 0;
  return {.whole = whole,
          .fontHeight = fontHeight,
          .panelsShown = true,
          .scene = {{side + code, 0}, {scene.x - code, scene.y}},
          .side = {{0, 0}, {side, whole.y - status}},
          .transport = {{side, scene.y}, {scene.x, transport}},
          .instruments = {{side, scene.y + transport}, {scene.x, instruments}},
          .statusLine = {{0, whole.y - status}, {whole.x, status}},
          .code = {{side, 0}, {code, scene.y}}};
}

Layout withoutScene(Layout layout) {
  layout.instruments = {{layout.side.size.x, 0}, {layout.transport.size.x, layout.side.size.y}};
  // The scene keeps one pixel, because a framebuffer cannot be empty.
  layout.scene = {{layout.whole.x - 1, 0}, {1, 1}};
  layout.transport = layout.code = {};
  layout.sceneShown = false;
  return layout;
}

int fontPixelsFor(glm::ivec2 windowPixels, float contentScale, int textPercent) {
  const auto timesThatFit = [&](glm::vec2 size) {
    const glm::vec2 times = glm::vec2(windowPixels) / size;
    return std::min(times.x, times.y);
  };
  // Some high-DPI displays report a scale of 1, so a large window also raises the scale.
  const float wanted = std::max(contentScale, timesThatFit({1700, 960}));
  const float scale = std::clamp(timesThatFit({960, 600}), std::min(wanted, 1.0F), wanted);
  return static_cast<int>(std::lround(16 * scale * static_cast<float>(textPercent) / 100));
}

Viewport sceneIn(const Layout& layout, glm::ivec2 picture) {
  const Viewport window = fitted(layout.whole, {{0, 0}, picture});
  const glm::ivec2 size =
      glm::max(glm::round(layout.scene.size * glm::vec2(window.size) / layout.whole), 1.0F);
  // The scene is in the top right corner.
  return {window.origin + window.size - size, size};
}

int fontPixelsIn(const Layout& layout, glm::ivec2 picture) {
  const glm::vec2 times = glm::vec2(picture) / layout.whole;
  return static_cast<int>(std::lround(layout.fontHeight * std::min(times.x, times.y)));
}

}  // namespace lockstep::gui
