// Shows lines of code in colour, in the rest of the window's room. It can also edit them.
#pragma once

#include <optional>

#include "app/gui/window/input_queue.hpp"
#include "app/workbench/listing.hpp"
#include "app/workbench/syntax.hpp"
#include "app/workbench/text_buffer.hpp"

namespace lockstep::gui {

class CodeView {
 public:
  // When it is next drawn. Lines count from 0.
  void scrollTo(int line) { wantedLine_ = line; }
  void keepCursorInView() { followsCursor_ = true; }

  void show(const Listing& lines, Syntax syntax, float height);
  // `lines` are the buffer's. The mouse moves its cursor. Returns whether it was clicked.
  bool edit(const Listing& lines, TextBuffer& buffer, bool focused, float height);

 private:
  bool draw(const Listing& lines, Syntax syntax, float height, TextBuffer* buffer, bool focused);

  std::optional<int> wantedLine_;
  bool followsCursor_ = false;
};

enum class Typed { nothing, edit, save, leave };

// Applies a frame's keys and characters.
Typed typeInto(TextBuffer& buffer, const FrameInput& input);

}  // namespace lockstep::gui
