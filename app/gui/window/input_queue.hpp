// Dear ImGui samples the keys and the mouse once a frame, and would miss whatever is quicker than
// that. So events wait here in their order, and each frame takes no more than it can tell apart.
#pragma once

#include <glm/glm.hpp>

#include <deque>
#include <optional>
#include <variant>
#include <vector>

namespace lockstep::gui {

// Keys, buttons, actions and modifiers have GLFW's codes.
struct KeyEvent {
  int key;
  int scancode;
  int action;
  int modifiers;
  int meaning;  // the key whose place this one's letter has on a US keyboard
};
struct CharacterEvent {
  unsigned codePoint;
};
struct ButtonEvent {
  int button;
  bool down;
  double time;
};
struct MotionEvent {
  glm::vec2 position;
};
struct WheelEvent {
  float notches;
};
using InputEvent = std::variant<KeyEvent, CharacterEvent, ButtonEvent, MotionEvent, WheelEvent>;

struct FrameInput {
  std::optional<KeyEvent> shortcut;
  std::vector<KeyEvent> keys;  // for a text field
  std::vector<unsigned> characters;
  std::optional<glm::vec2> pointer;
  std::optional<ButtonEvent> button;
  float wheel = 0;
};

class InputQueue {
 public:
  void push(const InputEvent& event);
  // `typing` is whether a text field has the keys.
  FrameInput takeFrame(bool typing);
  // Gives the panels the frames that they need to move, and a field to take or give up the keys.
  void letPanelsSettle() { framesToWait_ = 4; }
  [[nodiscard]] bool empty() const { return events_.empty() && framesToWait_ == 0; }

 private:
  // Returns whether the frame can take more.
  bool takeKey(const KeyEvent& key, bool typing, FrameInput& frame);

  std::deque<InputEvent> events_;
  std::optional<KeyEvent> tapped_;  // down for one frame
  int framesToWait_ = 0;
};

}  // namespace lockstep::gui
