#include "app/workbench/text_buffer.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace lockstep {
namespace {

constexpr std::string_view oneIndent = "  ";

bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

bool isOfWord(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return std::isalnum(code) != 0 || byte == '_' || code >= 0x80;
}

}  // namespace

std::string TextBuffer::selected() const {
  return text().substr(selectionStart(), selectionEnd() - selectionStart());
}

std::size_t TextBuffer::startOfLine(std::size_t place) const {
  return place == 0 ? 0 : text().rfind('\n', place - 1) + 1;
}

int TextBuffer::lineOf(std::size_t place) const {
  return static_cast<int>(std::count(text().data(), text().data() + place, '\n'));
}

int TextBuffer::columnOf(std::size_t place) const {
  return static_cast<int>(
      std::count_if(text().data() + startOfLine(place), text().data() + place, startsCharacter));
}

std::size_t TextBuffer::placeAt(int line, int column) const {
  if (line < 0) return 0;
  std::size_t place = 0;
  for (; line > 0; --line) {
    place = text().find('\n', place);
    if (place++ == std::string::npos) return text().size();
  }
  for (; column > 0 && place < text().size() && text()[place] != '\n'; --column) {
    do ++place;
    while (!startsCharacter(text()[place]));
  }
  return place;
}

std::size_t TextBuffer::placeAfter(Motion motion) const {
  const std::string& all = text();
  std::size_t place = cursor();
  const int line = lineOf(place);
  switch (motion) {
    case Motion::left:
      while (place > 0 && !startsCharacter(all[--place])) continue;
      return place;
    case Motion::right:
      while (place < all.size() && !startsCharacter(all[++place])) continue;
      return place;
    case Motion::wordLeft:
      while (place > 0 && !isOfWord(all[place - 1])) --place;
      while (place > 0 && isOfWord(all[place - 1])) --place;
      return place;
    case Motion::wordRight:
      while (place < all.size() && !isOfWord(all[place])) ++place;
      while (isOfWord(all[place])) ++place;
      return place;
    case Motion::up:
      return placeAt(line - 1, wantedColumn_);
    case Motion::down:
      return placeAt(line + 1, wantedColumn_);
    case Motion::home: {
      const std::size_t code =
          std::min(all.find_first_not_of(" \t", startOfLine(place)), all.size());
      return code == place ? startOfLine(place) : code;
    }
    case Motion::end:
      return placeAt(line, INT32_MAX);
    case Motion::top:
      return 0;
    case Motion::bottom:
      break;
  }
  return all.size();
}

void TextBuffer::moveTo(std::size_t place, bool selecting) {
  now_.cursor = place;
  if (!selecting) now_.anchor = place;
  typingWord_ = false;
  wantedColumn_ = -1;
}

void TextBuffer::move(Motion motion, bool selecting) {
  if (!selecting && now_.anchor != cursor() && (motion == Motion::left || motion == Motion::right))
    return moveTo(motion == Motion::left ? selectionStart() : selectionEnd(), false);
  const int column = wantedColumn_ = wantedColumn_ < 0 ? columnOf(cursor()) : wantedColumn_;
  moveTo(placeAfter(motion), selecting);
  if (motion == Motion::up || motion == Motion::down) wantedColumn_ = column;
}

void TextBuffer::selectWord() {
  now_.anchor = cursor();
  while (now_.anchor > 0 && isOfWord(text()[now_.anchor - 1])) --now_.anchor;
  while (isOfWord(text()[cursor()])) ++now_.cursor;
}

void TextBuffer::remember() {
  constexpr std::size_t mostKept = 500;
  if (done_.size() == mostKept) done_.pop_front();
  done_.push_back(now_);
  undone_.clear();
}

void TextBuffer::insert(std::string_view text) {
  const bool isLetter = text.size() == 1 && isOfWord(text.front());
  if (!isLetter || !typingWord_) remember();
  const std::size_t start = selectionStart();
  now_.text.replace(start, selectionEnd() - start, text);
  moveTo(start + text.size(), false);
  typingWord_ = isLetter;
}

void TextBuffer::breakLine() {
  const std::size_t place = selectionStart();
  const std::size_t start = startOfLine(place);
  const std::size_t code = std::min(text().find_first_not_of(" \t", start), place);
  const bool opensBlock = place > 0 && text()[place - 1] == '{';
  insert('\n' + text().substr(start, code - start).append(opensBlock ? oneIndent : ""));
}

void TextBuffer::erase(Motion motion) {
  if (now_.anchor == cursor()) now_.anchor = placeAfter(motion);
  if (now_.anchor != cursor()) insert({});
}

void TextBuffer::indent(bool outwards) {
  if (!outwards && now_.anchor == cursor()) return insert(oneIndent);
  remember();
  const std::size_t first = startOfLine(selectionStart());
  std::size_t end = std::max(selectionEnd(), first + 1);
  for (std::size_t line = first; line < end;) {
    if (!outwards) {
      now_.text.insert(line, oneIndent);
      end += oneIndent.size();
    } else if (text().compare(line, oneIndent.size(), oneIndent) == 0) {
      now_.text.erase(line, oneIndent.size());
      end -= std::min(oneIndent.size(), end - line);
    }
    line = std::min(text().find('\n', line), end) + 1;
  }
  moveTo(first, false);
  moveTo(std::min(end, text().size()), true);
}

void TextBuffer::replaceAll(std::string text) {
  remember();
  const int line = lineOf(cursor());
  now_.text = std::move(text);
  moveTo(placeAt(line, 0), false);
}

void TextBuffer::step(std::deque<Version>& to, std::deque<Version>& from) {
  if (from.empty()) return;
  to.push_back(std::exchange(now_, std::move(from.back())));
  from.pop_back();
  typingWord_ = false;
}

}  // namespace lockstep
