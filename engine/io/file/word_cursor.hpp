// Walks through text that programs write as lines of words, with no copy of it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace lockstep {

// Accepts a byte-order mark and any kind of line ending. Its errors are InputErrors with the line.
class WordCursor {
 public:
  explicit WordCursor(std::string_view text, std::int64_t linesBefore = 0);

  // Goes to the next line that has words before any #. At the end it is false, and has no words.
  bool next();

  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }
  // Empty if the line has fewer.
  [[nodiscard]] std::string_view word(std::size_t at) const;
  [[nodiscard]] std::string_view comment() const { return comment_; }
  [[nodiscard]] std::int64_t line() const { return line_; }
  // From the start of the next line.
  [[nodiscard]] std::string_view rest() const { return rest_; }

  // `what` names the word in an error.
  [[nodiscard]] double finite(std::size_t at, std::string_view what) const;
  [[nodiscard]] std::int64_t whole(std::size_t at, std::string_view what) const;
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string_view rest_;
  std::int64_t line_;
  std::vector<std::string_view> words_;
  std::string_view comment_;
};

}  // namespace lockstep
