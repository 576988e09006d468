#include "app/gui/window/gestures.hpp"

#include <GLFW/glfw3.h>

#include "app/gui/widgets/theme.hpp"

namespace lockstep::gui {

void Gestures::follow(const FrameInput& input, Viewport picture, float pixelsPerUnit,
                      render::Camera& camera, Actions& actions) {
  constexpr double doubleClickSeconds = 0.4;
  const ImGuiIO& io = ImGui::GetIO();
  const float slack = em(0.3F);  // a click may move this far without becoming a drag
  const glm::vec2 pointer = ImGui::IsMousePosValid() ? toGlm(io.MousePos) : anchor_;
  if (!io.WantCaptureMouse && input.wheel != 0) camera.zoom(input.wheel);
  if (!held_) {
    if (!input.button || !input.button->down || io.WantCaptureMouse) return;
    held_ = input.button;
    anchor_ = pointer;
    dragging_ = false;
    return;
  }

  const ButtonEvent press = *held_;
  const bool left = press.button == GLFW_MOUSE_BUTTON_LEFT;
  dragging_ = dragging_ || glm::distance(pointer, anchor_) > slack;
  if (dragging_ && pointer != anchor_) {
    const glm::vec2 drag = (pointer - std::exchange(anchor_, pointer)) * pixelsPerUnit /
                           static_cast<float>(picture.size.y);
    left ? camera.orbit(drag) : camera.pan(drag);
  }
  if (!input.button || input.button->button != press.button) return;
  held_.reset();
  if (dragging_ || !left) return;

  // The body may have moved on since the first click, so the second does not pick again.
  if (clickedAt_ && press.time - *clickedAt_ < doubleClickSeconds &&
      glm::distance(anchor_, clickedPlace_) <= slack) {
    clickedAt_.reset();
    actions.emplace_back(ViewAction::followClicked);
    return;
  }
  clickedAt_ = input.button->time;
  clickedPlace_ = anchor_;
  const glm::vec2 pixel = glm::vec2(anchor_.x, io.DisplaySize.y - anchor_.y) * pixelsPerUnit;
  actions.emplace_back(Inspect{pixel - glm::vec2(picture.origin), picture.size});
}

}  // namespace lockstep::gui
