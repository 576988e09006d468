#include "app/gui/window/composition.hpp"

#include <backends/imgui_impl_opengl3.h>

#include "app/gui/widgets/theme.hpp"

namespace lockstep::gui {

void composeScene(const render::Framebuffer& scene, const Layout& layout, glm::ivec2 size) {
  const Viewport place = fitted(scene.size(), sceneIn(layout, size));
  const ImVec4 background =
      ImGui::ColorConvertU32ToFloat4(layout.isLight ? inLightTheme(panelColor) : panelColor);
  glClearColor(background.x, background.y, background.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  if (layout.sceneShown) scene.copyTo(place.origin, place.size);
}

void composePanels(const Layout& layout, glm::ivec2 size) {
  const Viewport place = fitted(layout.whole, {{0, 0}, size});
  const glm::vec2 scale = glm::vec2(place.size) / layout.whole;
  const glm::vec2 topLeft{place.origin.x, size.y - place.origin.y - place.size.y};
  ImDrawData& panels = *ImGui::GetDrawData();
  panels.FramebufferScale = toImGui(scale);
  panels.DisplayPos = toImGui(-topLeft / scale);
  // ImGui's back end multiplies this by the scale and truncates. The 0.01 avoids losing a pixel.
  panels.DisplaySize = toImGui((glm::vec2(size) + 0.01F) / scale);
  // ImGui's back end restores the bound program, which fails if that was deleted with its scene.
  glUseProgram(0);
  ImGui_ImplOpenGL3_RenderDrawData(&panels);
}

}  // namespace lockstep::gui
