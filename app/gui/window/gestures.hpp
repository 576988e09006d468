#pragma once

#include "app/gui/actions.hpp"
#include "app/gui/hand/hand.hpp"
#include "app/gui/window/input_queue.hpp"
#include "render/camera.hpp"

namespace lockstep::gui {

// Handles the mouse over the scene. A drag is the hand's or else moves the camera, and a click
// selects.
class Gestures {
 public:
  Gestures(Hand& hand, Actions& actions) : hand_(hand), actions_(actions) {}

  // Call inside a Dear ImGui frame. `picture` is the scene's viewport, in the window's pixels.
  // `tool` is that of the Edit page, while that is open.
  void follow(const FrameInput& input, Viewport picture, float pixelsPerUnit,
              render::Camera& camera, std::optional<Tool> tool);
  // As of the last frame, if it is over the scene.
  [[nodiscard]] std::optional<Pointer> pointer() const { return pointer_; }

 private:
  Hand& hand_;
  Actions& actions_;
  std::optional<Pointer> pointer_;
  std::optional<ButtonEvent> held_;
  bool isHands_ = false;
  bool clicksToo_ = false;  // whether it selects, if it does not become a drag
  glm::vec2 anchor_{0};     // where the pointer was when it last moved the camera
  bool dragging_ = false;
  std::optional<double> clickedAt_;
  glm::vec2 clickedPlace_{0};
};

}  // namespace lockstep::gui
