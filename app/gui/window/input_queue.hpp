// Dear ImGui samples the keys and the mouse once per frame, and would miss faster input. Events are
// therefore queued, and each frame takes only as many as ImGui can tell apart.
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
  int meaning;  // the GLFW code of the letter that this key types in the user's layout
};
struct CharacterEvent {
  unsigned codePoint;
};
struct ButtonEvent {
  int button;
  bool down;
  double time;
  int modifiers = 0;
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
  // `typing` is whether a text field has the keyboard focus.
  FrameInput takeFrame(bool typing);
  // Holds events back for a few frames, so that the layout and the keyboard focus can settle.
  void letPanelsSettle() { framesToWait_ = 4; }
  [[nodiscard]] bool empty() const { return events_.empty() && framesToWait_ == 0; }

 private:
  // Returns whether the frame can take more events.
  bool takeKey(const KeyEvent& key, bool typing, FrameInput& frame);

  std::deque<InputEvent> events_;
  std::optional<KeyEvent> tapped_;  // pressed in one frame and released in the next
  int framesToWait_ = 0;
};

}  // namespace lockstep::gui
