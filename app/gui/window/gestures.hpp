#pragma once

#include "app/gui/actions.hpp"
#include "app/gui/window/input_queue.hpp"
#include "render/camera.hpp"

namespace lockstep::gui {

// Handles the mouse over the scene. A drag moves the camera, and a click inspects a body.
class Gestures {
 public:
  // Call inside a Dear ImGui frame. `picture` is the scene's viewport, in the window's pixels.
  void follow(const FrameInput& input, Viewport picture, float pixelsPerUnit,
              render::Camera& camera, Actions& actions);

 private:
  std::optional<ButtonEvent> held_;
  glm::vec2 anchor_{0};  // where the pointer was when it last moved the camera
  bool dragging_ = false;
  std::optional<double> clickedAt_;
  glm::vec2 clickedPlace_{0};
};

}  // namespace lockstep::gui
