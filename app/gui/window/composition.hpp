// Puts the scene's picture and the panels together, in the window or in a picture of any size.
#pragma once

#include "app/gui/panels/layout.hpp"
#include "render/gl/framebuffer.hpp"

namespace lockstep::gui {

// Both functions draw into the bound framebuffer, of `size` pixels, with the layout scaled to fit.
void composeScene(const render::Framebuffer& scene, const Layout& layout, glm::ivec2 size);
// Draws the panels of Dear ImGui's last frame.
void composePanels(const Layout& layout, glm::ivec2 size);

}  // namespace lockstep::gui
