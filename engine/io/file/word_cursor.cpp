#include "engine/io/file/word_cursor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/io/table/numbers.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

WordCursor::WordCursor(std::string_view text, std::int64_t linesBefore)
    : rest_(text), line_(linesBefore) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

bool WordCursor::next() {
  const auto isBlank = [](char letter) { return letter == ' ' || letter == '\t'; };
  const auto endsLine = [](char letter) { return letter == '\n' || letter == '\r'; };
  words_.clear();
  while (words_.empty() && !rest_.empty()) {
    ++line_;
    std::string_view text(rest_.begin(), std::ranges::find_if(rest_, endsLine));
    rest_.remove_prefix(text.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    const std::size_t mark = std::min(text.find('#'), text.size());
    comment_ = text.substr(std::min(mark + 1, text.size()));
    text = text.substr(0, mark);
    for (const char* end = text.begin();;) {
      const char* start = std::find_if_not(end, text.end(), isBlank);
      if (start == text.end()) break;
      end = std::find_if(start, text.end(), isBlank);
      words_.emplace_back(start, end);
    }
  }
  return !words_.empty();
}

std::string_view WordCursor::word(std::size_t at) const {
  return at < words_.size() ? words_[at] : std::string_view();
}

double WordCursor::finite(std::size_t at, std::string_view what) const {
  if (at >= words_.size()) fail(fmt::format("it ends before {}", what));
  const std::optional<double> value = parseTableNumber(words_[at]);
  if (!value || !std::isfinite(*value))
    fail(fmt::format("{} is '{:.40}', which is not a finite number", what, words_[at]));
  return *value;
}

std::int64_t WordCursor::whole(std::size_t at, std::string_view what) const {
  if (at >= words_.size()) fail(fmt::format("it ends before {}", what));
  const std::optional<std::int64_t> value = parseTableInteger(words_[at]);
  if (!value || *value < 0)
    fail(fmt::format("{} is '{:.40}', which is not a whole number from 0", what, words_[at]));
  return *value;
}

void WordCursor::fail(std::string_view cause) const {
  throw InputError(fmt::format("line {}: {}", line_, cause));
}

}  // namespace lockstep
