// The text in the editor, with its cursor, its selection and its undo history. Places are offsets
// in bytes, and never inside a character.
#pragma once

#include <deque>
#include <string>

namespace lockstep {

class TextBuffer {
 public:
  enum class Motion { left, right, wordLeft, wordRight, up, down, home, end, top, bottom };

  explicit TextBuffer(std::string text = {}) : now_{std::move(text)} {}

  [[nodiscard]] const std::string& text() const { return now_.text; }
  [[nodiscard]] std::size_t cursor() const { return now_.cursor; }
  [[nodiscard]] std::size_t selectionStart() const { return std::min(now_.cursor, now_.anchor); }
  [[nodiscard]] std::size_t selectionEnd() const { return std::max(now_.cursor, now_.anchor); }
  [[nodiscard]] std::string selected() const;

  // Lines and columns count from 0. A column is a character, and a tab is one too.
  [[nodiscard]] int lineOf(std::size_t place) const;
  [[nodiscard]] int columnOf(std::size_t place) const;
  // The nearest place that there is.
  [[nodiscard]] std::size_t placeAt(int line, int column) const;

  void moveTo(std::size_t place, bool selecting);
  void move(Motion motion, bool selecting);
  void selectWord();

  // In place of the selection.
  void insert(std::string_view text);
  // With the indentation of the present line.
  void breakLine();
  // The selection, or with none the text up to where the motion would go.
  void erase(Motion motion);
  // Of each selected line.
  void indent(bool outwards);
  // As one change that can be undone.
  void replaceAll(std::string text);
  void undo() { step(undone_, done_); }
  void redo() { step(done_, undone_); }

 private:
  struct Version {
    std::string text;
    std::size_t cursor = 0;
    std::size_t anchor = 0;
  };

  [[nodiscard]] std::size_t startOfLine(std::size_t place) const;
  [[nodiscard]] std::size_t placeAfter(Motion motion) const;
  void remember();
  void step(std::deque<Version>& to, std::deque<Version>& from);

  Version now_;
  std::deque<Version> done_;
  std::deque<Version> undone_;
  bool typingWord_ = false;  // whose letters are undone together
  int wantedColumn_ = -1;    // kept while the cursor moves through shorter lines
};

}  // namespace lockstep
