#include "engine/io/table/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view noBreakSpace = "\xC2\xA0";

// The first index from `start` that is outside quotes and where stops(index) holds, or the end. A
// quote counts only at the start of a field and if it is closed, so a stray one has no effect.
template <class Stops>
std::size_t findUnquoted(std::string_view text, std::size_t start, Stops stops) {
  for (std::size_t i = start; i < text.size(); ++i) {
    if (stops(i)) return i;
    if (text[i] != '"') continue;
    const bool opens =
        i == start || text[i - 1] == '"' ||
        std::find(separators.begin(), separators.end(), text[i - 1]) != separators.end();
    if (const std::size_t closing = opens ? text.find('"', i + 1) : npos; closing != npos)
      i = closing;
  }
  return text.size();
}

// Whether this is the error code that a failed spreadsheet formula leaves in its cell.
bool isSpreadsheetError(std::string_view text) {
  constexpr std::array errors{"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

// Counts numbers between any separators, and stops at fewestColumns.
std::size_t numbersIn(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size() && count < fewestColumns;) {
    const std::size_t end = std::min(text.find_first_of(" \t,;|\"", at), text.size());
    count += end > at && parseTableNumber(text.substr(at, end - at)) ? 1 : 0;
    at = end + 1;
  }
  return count;
}

// A # after a blank starts a comment, unless it is part of a name. It is part of one in "Star #1",
// or if the row's numbers come after it.
bool startsComment(std::string_view text, std::size_t at) {
  if (text[at] != '#' || at == 0 || (text[at - 1] != ' ' && text[at - 1] != '\t')) return false;
  // Look only this far, so that a long line full of # takes linear time.
  constexpr std::size_t reach = 500;
  const std::string_view before =
      trimmed(text.substr(at - std::min(at, reach), std::min(at, reach)));
  std::string_view after = text.substr(at + 1, reach);
  after = after.substr(0, after.find_first_of("\r\n"));
  if (isSpreadsheetError(text.substr(at))) return false;
  const bool followsNumber =
      parseTableNumber(before.substr(before.find_last_of(" \t,;|") + 1)).has_value();
  return (followsNumber || after.empty() || after.front() == ' ') &&
         (numbersIn(before) == fewestColumns || numbersIn(after) < fewestColumns);
}

// Searches from `start`. Two single-character searches are much faster than one find_first_of.
std::size_t findLineEnd(std::string_view text, std::size_t start) {
  constexpr std::size_t stride = 256;
  for (; start < text.size(); start += stride) {
    const std::string_view piece = text.substr(start, stride);
    if (const std::size_t at = std::min(piece.find('\n'), piece.find('\r')); at != npos)
      return start + at;
  }
  return text.size();
}

int countLineEnds(std::string_view text) {
  text.remove_prefix(findLineEnd(text, 0));
  int count = 0;
  for (std::size_t i = 0; i < text.size(); ++i)
    count += text[i] == '\n' || (text[i] == '\r' && text.substr(i, 2) != "\r\n") ? 1 : 0;
  return count;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto isVisibleAscii = [](char letter) { return letter > ' ' && letter < '\x7F'; };
  if (text.empty() || (isVisibleAscii(text.front()) && isVisibleAscii(text.back()))) return text;
  for (std::size_t before = npos; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {{" "}, {"\t"}, noBreakSpace}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::vector<TableLine> splitLines(std::string_view text) {
  std::vector<TableLine> lines;
  for (int number = 1; !text.empty();) {
    // Concatenated files may have a byte-order mark at the start of any line.
    if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
    std::size_t end = findLineEnd(text, 0);
    const std::string_view content = trimmed(text.substr(0, end));
    const std::size_t afterMarker =
        isSpreadsheetError(content) ? 0
                                    : std::min(content.find_first_not_of("#%!/`"), content.size());
    if (afterMarker > 0 && afterMarker < content.size()) {
      const std::string_view comment = trimmed(content.substr(afterMarker));
      lines.push_back({number, comment, content.substr(0, content.size() - comment.size())});
    } else if (afterMarker < content.size() && content.find('"') == npos &&
               content.find('#') == npos) {
      lines.push_back({number, text.substr(0, end)});
    } else if (afterMarker < content.size()) {
      // A quoted field may hold line breaks. Leading tabs stay: they may stand for empty fields.
      const std::size_t rowEnd = findUnquoted(text, 0, [&](std::size_t i) {
        return text[i] == '\r' || text[i] == '\n' || startsComment(text, i);
      });
      lines.push_back({number, text.substr(0, rowEnd)});
      end = findLineEnd(text, rowEnd);
    }
    end = std::min(text.find_first_not_of("\r\n", end), text.size());
    number += countLineEnds(text.substr(0, end));
    text.remove_prefix(end);
  }
  return lines;
}

void failAt(const TableLine& line, std::string_view cause) {
  throw InputError(fmt::format("line {}: {}", line.number, cause));
}

bool isRule(const TableLine& line) { return line.text.find_first_not_of(" \t,;|\"-=+:_") == npos; }

TableFields splitCells(std::string_view line, char separator) {
  // Bars at both ends of the line are a border, not separators.
  if (separator == '|' && trimmed(line).starts_with('|') && trimmed(line).ends_with('|'))
    line = trimmed(line).substr(1, trimmed(line).size() - 2);
  constexpr std::size_t usualWidth = 16;
  TableFields fields;
  fields.reserve(usualWidth);
  const auto separates = [&](std::size_t i) {
    return line[i] == separator || (separator == ' ' && line[i] == '\t');
  };
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = findUnquoted(line, start, separates);
    std::string_view field = trimmed(line.substr(start, end - start));
    start = end + 1;
    if (field.empty() && separator == ' ') continue;
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
      field = trimmed(field.substr(1, field.size() - 2));
    fields.push_back(field);
  }
  return fields;
}

TableFields splitFields(std::string_view line, char separator) {
  TableFields fields = splitCells(line, separator);
  while (separator != ' ' && !fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

std::string withPlainSpaces(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = 0; (at = plain.find(noBreakSpace, at)) != npos;)
    plain.replace(at, noBreakSpace.size(), " ");
  return plain;
}

std::string parseTableText(std::string_view field) {
  // Strip the apostrophe that csvField adds to keep a spreadsheet from running the text as a
  // formula.
  if (field.starts_with('\'') && field.find_first_of("=+-@") == 1) field.remove_prefix(1);
  std::string text;
  for (std::size_t i = 0; i < field.size(); ++i) {
    const std::string_view pair = field.substr(i, 2);
    if (pair == "\"\"" || pair == "\r\n") ++i;
    text += static_cast<unsigned char>(field[i]) < ' ' ? ' ' : field[i];
  }
  return text;
}

}  // namespace lockstep
