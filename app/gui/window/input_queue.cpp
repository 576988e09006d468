#include "app/gui/window/input_queue.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <utility>

namespace lockstep::gui {
namespace {

bool isModifier(int key) { return key >= GLFW_KEY_LEFT_SHIFT && key <= GLFW_KEY_RIGHT_SUPER; }
bool isShift(int key) { return key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT; }
bool isFunctionKey(int key) { return key >= GLFW_KEY_F1 && key <= GLFW_KEY_F25; }

// Whether a text field needs this as a key event. Letters reach it as characters instead.
bool edits(const KeyEvent& key) {
  return key.key >= GLFW_KEY_ESCAPE || (key.modifiers & GLFW_MOD_CONTROL) != 0;
}

}  // namespace

void InputQueue::push(const InputEvent& event) {
  const auto repeats = [](const InputEvent& each) {
    const auto* const key = std::get_if<KeyEvent>(&each);
    return key != nullptr && key->action == GLFW_REPEAT;
  };
  // Queue at most one repeat, or a held key would keep acting long after its release.
  if (repeats(event) && std::ranges::any_of(events_, repeats)) return;
  events_.push_back(event);
}

FrameInput InputQueue::takeFrame(bool typing) {
  FrameInput frame;
  if (std::optional<KeyEvent> key = std::exchange(tapped_, {})) {
    key->action = GLFW_RELEASE;
    frame.keys.push_back(*key);
    return frame;
  }
  if (framesToWait_ > 0) {
    --framesToWait_;
    return frame;
  }
  for (bool more = true; more && !events_.empty(); events_.pop_front()) {
    const InputEvent& event = events_.front();
    if (const auto* const motion = std::get_if<MotionEvent>(&event)) {
      if (frame.wheel != 0) break;
      frame.pointer = motion->position;
    } else if (const auto* const wheel = std::get_if<WheelEvent>(&event)) {
      frame.wheel += wheel->notches;
    } else if (const auto* const character = std::get_if<CharacterEvent>(&event)) {
      if (typing) frame.characters.push_back(character->codePoint);
    } else if (const auto* const button = std::get_if<ButtonEvent>(&event)) {
      // Deliver pending motion a frame earlier, so that a drag ends where the button was released.
      if (frame.pointer || !frame.characters.empty()) break;
      frame.button = *button;
      more = false;
    } else {
      const KeyEvent& key = std::get<KeyEvent>(event);
      const bool followsText = !frame.characters.empty() && edits(key) && !isShift(key.key);
      const bool followsMouse = (frame.pointer || frame.wheel != 0) && key.action == GLFW_PRESS;
      if (followsText || followsMouse) break;
      more = takeKey(key, typing, frame);
    }
  }
  return frame;
}

bool InputQueue::takeKey(const KeyEvent& key, bool typing, FrameInput& frame) {
  if (isModifier(key.key)) {
    frame.keys.push_back(key);
    return true;
  }
  if (key.action == GLFW_RELEASE) return true;
  if (!typing || isFunctionKey(key.key)) {
    frame.shortcut = key;
    letPanelsSettle();
    return false;
  }
  if (!edits(key)) return true;
  if (key.key == GLFW_KEY_ESCAPE) frame.shortcut = key;
  const bool endsTyping =
      key.key == GLFW_KEY_ENTER || key.key == GLFW_KEY_KP_ENTER || key.key == GLFW_KEY_ESCAPE;
  if (endsTyping && key.action == GLFW_REPEAT) return true;
  if (endsTyping) letPanelsSettle();
  tapped_ = key;
  // The panels then need no name for it, which differs between versions of Dear ImGui.
  if (key.key == GLFW_KEY_KP_ENTER) tapped_->key = GLFW_KEY_ENTER;
  tapped_->action = GLFW_PRESS;
  frame.keys.push_back(*tapped_);
  return false;
}

}  // namespace lockstep::gui
