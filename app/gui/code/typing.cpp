// The editor's keys.
#include <GLFW/glfw3.h>
#include <imgui.h>

#include "app/gui/code/code_view.hpp"

namespace lockstep::gui {
namespace {

using Motion = TextBuffer::Motion;

std::string utf8Of(unsigned code) {
  if (code < 0x80) return {static_cast<char>(code)};
  const unsigned following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  std::string bytes{static_cast<char>(0xFF80U >> following | code >> 6 * following)};
  for (unsigned k = following; k-- > 0;)
    bytes += static_cast<char>(0x80U | (code >> 6 * k & 0x3FU));
  return bytes;
}

std::optional<Motion> motionOf(int key, bool control) {
  switch (key) {
    case GLFW_KEY_LEFT:
    case GLFW_KEY_BACKSPACE:
      return control ? Motion::wordLeft : Motion::left;
    case GLFW_KEY_RIGHT:
    case GLFW_KEY_DELETE:
      return control ? Motion::wordRight : Motion::right;
    case GLFW_KEY_UP:
    case GLFW_KEY_PAGE_UP:
      return Motion::up;
    case GLFW_KEY_DOWN:
    case GLFW_KEY_PAGE_DOWN:
      return Motion::down;
    case GLFW_KEY_HOME:
      return control ? Motion::top : Motion::home;
    case GLFW_KEY_END:
      return control ? Motion::bottom : Motion::end;
    default:
      return std::nullopt;
  }
}

void takeControlKey(TextBuffer& buffer, int letter, bool shift) {
  if (letter == GLFW_KEY_A) {
    buffer.move(Motion::top, false);
    buffer.move(Motion::bottom, true);
  } else if ((letter == GLFW_KEY_C || letter == GLFW_KEY_X) && !buffer.selected().empty()) {
    ImGui::SetClipboardText(buffer.selected().c_str());
    if (letter == GLFW_KEY_X) buffer.insert({});
  } else if (letter == GLFW_KEY_V) {
    const char* const clipboard = ImGui::GetClipboardText();
    std::string text = clipboard != nullptr ? clipboard : "";
    std::erase(text, '\r');
    if (!text.empty()) buffer.insert(text);
  } else if (letter == GLFW_KEY_Z || letter == GLFW_KEY_Y) {
    letter == GLFW_KEY_Z && !shift ? buffer.undo() : buffer.redo();
  }
}

Typed takeKey(TextBuffer& buffer, const KeyEvent& key) {
  const bool control = (key.modifiers & GLFW_MOD_CONTROL) != 0;
  const bool shift = (key.modifiers & GLFW_MOD_SHIFT) != 0;
  if (key.key == GLFW_KEY_ESCAPE) return Typed::leave;
  if (control && key.meaning == GLFW_KEY_S) return Typed::save;
  if (const std::optional<Motion> motion = motionOf(key.key, control)) {
    if (key.key == GLFW_KEY_BACKSPACE || key.key == GLFW_KEY_DELETE) {
      buffer.erase(*motion);
    } else {
      const int times = key.key == GLFW_KEY_PAGE_UP || key.key == GLFW_KEY_PAGE_DOWN ? 20 : 1;
      for (int i = 0; i < times; ++i) buffer.move(*motion, shift);
    }
  } else if (key.key == GLFW_KEY_ENTER || key.key == GLFW_KEY_KP_ENTER) {
    buffer.breakLine();
  } else if (key.key == GLFW_KEY_TAB) {
    buffer.indent(shift);
  } else if (control && key.key < GLFW_KEY_LEFT_SHIFT) {
    takeControlKey(buffer, key.meaning, shift);
  } else {
    return Typed::nothing;
  }
  return Typed::edit;
}

}  // namespace

Typed typeInto(TextBuffer& buffer, const FrameInput& input) {
  for (const unsigned character : input.characters) buffer.insert(utf8Of(character));
  Typed typed = input.characters.empty() ? Typed::nothing : Typed::edit;
  for (const KeyEvent& key : input.keys) {
    if (key.action == GLFW_PRESS) typed = std::max(typed, takeKey(buffer, key));
  }
  return typed;
}

}  // namespace lockstep::gui
