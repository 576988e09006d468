// Puts the scene's picture and the panels together, in the window or in a picture of any size.
#pragma once

#include "app/gui/panels/layout.hpp"
#include "render/gl/framebuffer.hpp"

namespace lockstep::gui {

// Each draws into the bound framebuffer, which has `size`. The layout is as large as fits it.
void composeScene(const render::Framebuffer& scene, const Layout& layout, glm::ivec2 size);
// Those of Dear ImGui's last frame.
void composePanels(const Layout& layout, glm::ivec2 size);

}  // namespace lockstep::gui
