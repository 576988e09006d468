#include "app/gui/window/gestures.hpp"

#include <GLFW/glfw3.h>

#include "app/gui/widgets/theme.hpp"

namespace lockstep::gui {

void Gestures::follow(const FrameInput& input, Viewport picture, float pixelsPerUnit,
                      render::Camera& camera, std::optional<Tool> tool) {
  constexpr double doubleClickSeconds = 0.4;
  const ImGuiIO& io = ImGui::GetIO();
  const float slack = em(0.3F);  // a click may move this far without becoming a drag
  const glm::vec2 pointer = ImGui::IsMousePosValid() ? toGlm(io.MousePos) : anchor_;
  const auto inPicture = [&](glm::vec2 place) {
    return Pointer{
        glm::vec2(place.x, io.DisplaySize.y - place.y) * pixelsPerUnit - glm::vec2(picture.origin),
        picture.size};
  };
  const glm::vec2 pixel = inPicture(pointer).pixel;
  const bool isOver = ImGui::IsMousePosValid() && !io.WantCaptureMouse &&
                      glm::clamp(pixel, {}, glm::vec2(picture.size)) == pixel;
  pointer_ = isOver ? std::optional(inPicture(pointer)) : std::nullopt;
  if (!io.WantCaptureMouse && input.wheel != 0) camera.zoom(input.wheel);
  if (!held_) {
    if (!input.button || !input.button->down || io.WantCaptureMouse) return;
    held_ = input.button;
    anchor_ = pointer;
    dragging_ = false;
    // Ctrl swaps the camera and the hand.
    Tool used = tool.value_or(Tool::look);
    if ((held_->modifiers & GLFW_MOD_CONTROL) != 0)
      used = used == Tool::look ? Tool::grab : Tool::look;
    isHands_ = held_->button == GLFW_MOUSE_BUTTON_LEFT && hand_.press(inPicture(pointer), used);
    clicksToo_ = !isHands_ || used == Tool::grab;
    return;
  }

  const ButtonEvent press = *held_;
  const bool left = press.button == GLFW_MOUSE_BUTTON_LEFT;
  dragging_ = dragging_ || glm::distance(pointer, anchor_) > slack;
  if (dragging_ && pointer != anchor_) {
    const glm::vec2 drag = (pointer - std::exchange(anchor_, pointer)) * pixelsPerUnit /
                           static_cast<float>(picture.size.y);
    isHands_ ? hand_.drag(inPicture(pointer)) : left ? camera.orbit(drag) : camera.pan(drag);
  }
  if (!input.button || input.button->button != press.button) return;
  held_.reset();
  hand_.release();
  if (dragging_ || !left || !clicksToo_) return;

  // The body may have moved on since the first click, so the second does not pick again.
  if (clickedAt_ && press.time - *clickedAt_ < doubleClickSeconds &&
      glm::distance(anchor_, clickedPlace_) <= slack) {
    clickedAt_.reset();
    actions_.emplace_back(ViewAction::followClicked);
    return;
  }
  clickedAt_ = input.button->time;
  clickedPlace_ = anchor_;
  hand_.select(inPicture(anchor_), tool.has_value());
}

}  // namespace lockstep::gui
