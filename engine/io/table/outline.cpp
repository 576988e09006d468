#include "engine/io/table/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/io/table/alignment.hpp"
#include "engine/io/table/units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

using LineIterator = std::vector<TableLine>::iterator;

// The limit for one line, and for all the titles above the rows together.
constexpr std::size_t mostTextBytes = 250000;

std::size_t countNumbers(const TableFields& fields) {
  return std::ranges::count_if(fields, isNumber);
}

// Spaces also occur in names and after commas, so they are the separator only if no other one fits.
char likeliestSeparator(std::string_view line) {
  const auto numbers = [&](char separator) { return countNumbers(splitFields(line, separator)); };
  const char best = std::ranges::max(std::span(separators).first(4), {}, numbers);
  const TableFields fields = splitFields(line, best);
  const auto holdsSeveralNumbers = [](std::string_view field) {
    const TableFields words = splitFields(field, ' ');
    return !isNumber(field) && words.size() > 1 && countNumbers(words) == words.size();
  };
  if (countNumbers(fields) >= fewestColumns && std::ranges::none_of(fields, holdsSeveralNumbers))
    return best;
  return numbers(' ') > countNumbers(fields) ? ' ' : best;
}

LineIterator nextUncommented(LineIterator line, LineIterator end) {
  return std::find_if(line + 1, end, [](const TableLine& each) { return !each.isComment(); });
}

// Rows with much text are recognised by having their numbers in the same columns.
bool areAlikeRows(const TableLine& first, const TableLine& second) {
  const char separator = likeliestSeparator(first.text);
  const TableFields fields = splitFields(first.text, separator);
  return countNumbers(fields) >= fewestColumns && second.text.size() <= mostTextBytes &&
         std::ranges::equal(fields, splitFields(second.text, separator), {}, isNumber, isNumber);
}

// Such a row is also recognised by having enough numbers, below a header in a comment.
bool followsHeader(LineIterator line, LineIterator begin) {
  if (countNumbers(likeliestFields(*line)) < fewestColumns) return false;
  while (line != begin && (--line)->isComment()) {
    if (mayNameColumns(*line) && readHeader(*line, 0).namesMassAndPosition()) return true;
  }
  return false;
}

struct TableTop {
  LineIterator header;  // the end, unless the header is an uncommented line
  LineIterator firstRow;
};

// Finds the header and the first row. Below a header, a row may hold any amount of text besides its
// numbers.
TableTop findTop(std::vector<TableLine>& lines) {
  TableTop top{lines.end(), lines.begin()};
  std::size_t titleBytes = 0;
  for (LineIterator& line = top.firstRow; line != lines.end(); ++line) {
    if (line->isComment()) continue;
    titleBytes += line->text.size() + 1;
    if (titleBytes > mostTextBytes) {
      throw InputError(
          fmt::format("it holds no rows of numbers in its first {} kB, comments aside; a table "
                      "has mass x y z vx vy vz on each line",
                      mostTextBytes / 1000));
    }
    if (top.header != lines.end()) {
      if (countNumbers(likeliestFields(*line)) > 0 && !isRowOfUnits(*line)) break;
    } else if (isNumberingOfColumns(*line) || readHeader(*line, 0).namesMassAndPosition()) {
      top.header = line;
    } else if (const auto next = nextUncommented(line, lines.end());
               looksLikeRow(*line) || followsHeader(line, lines.begin()) ||
               (next != lines.end() && areAlikeRows(*line, *next))) {
      break;
    }
  }
  return top;
}

// The separator that splits the row and the header alike, or else the likeliest one for the row.
char separatorOf(const TableLine& row, std::string_view header) {
  for (const char separator : std::span(separators).first(4)) {
    const std::size_t width = splitFields(header, separator).size();
    if (width >= fewestColumns && splitFields(row.text, separator).size() <= width &&
        width <= splitCells(row.text, separator).size())
      return separator;
  }
  return likeliestSeparator(row.text);
}

// Whether a line above the first well-formed row is also a row, though with gaps or typos.
bool isRowAbove(const TableLine& line, const TableFields& row, char separator, bool underHeader) {
  const TableFields fields = splitFields(line.text, separator);
  const auto isLike = [](std::string_view field, bool number) { return isNumber(field) == number; };
  // A line with seven consecutive numbers is a row, however many words the name before them has.
  if (!underHeader && countNumbers(fields) < fields.size() && !isNumberingOfColumns(line) &&
      std::search_n(fields.begin(), fields.end(), idColumn, true, isLike) != fields.end())
    return true;
  if (isRule(line) || isRowOfUnits(line) || (separator == ' ' && fields.size() != row.size()))
    return false;
  if (!underHeader) return fields.size() == row.size() && countNumbers(fields) >= 3;
  std::size_t words = 0;
  std::size_t quantities = 0;  // such as "1 au"
  for (std::size_t at = 0; at < std::min(fields.size(), row.size()); ++at) {
    if (!isNumber(row[at]) || isMissingValue(fields[at])) continue;
    ++(isNumber(fields[at].substr(0, fields[at].find(' '))) ? quantities : words);
  }
  return words == 0 || quantities >= 3;
}

// Whether the line is a footnote, such as a source or a date. A note has no number where the rows
// have their first. If rows start with a name, a bare word directly below them may be a truncated
// row instead.
bool isNote(const TableLine& line, const TableFields& row, char separator, bool followsGap) {
  const TableFields fields = splitFields(line.text, separator);
  const std::size_t filled = fields.size() - std::ranges::count(fields, "");
  if (looksLikeRow(line) || std::ranges::all_of(fields, isMissingValue) ||
      (separator == ' ' ? countNumbers(fields) >= fewestColumns
                        : filled >= fewestColumns || countNumbers(fields) > 1))
    return false;
  const std::size_t first = std::ranges::find_if(row, isNumber) - row.begin();
  if (first < fields.size() && isNumber(fields[first])) return false;
  if (followsGap || line.text.find_first_of(":[(<") != std::string_view::npos) return true;
  return first == 0 && fields.size() != row.size() && !isMissingValue(fields.front());
}

void takeNotes(TableOutline& outline, const std::set<int>& afterGaps) {
  std::vector<TableLine>& rows = outline.rows;
  const TableFields sample = outline.fieldsOf(rows.front());
  constexpr int mostNotes = 100;
  // The notes start at a line that is certainly a note, and continue to the end.
  auto notes = rows.end();
  for (auto line = rows.end() - 1; line != rows.begin() && rows.end() - line <= mostNotes &&
                                   isNote(*line, sample, outline.separator, true);
       --line) {
    if (isNote(*line, sample, outline.separator, afterGaps.contains(line->number))) notes = line;
  }
  outline.notes.assign(notes, rows.end());
  rows.erase(notes, rows.end());
}

}  // namespace

TableFields likeliestFields(const TableLine& line) {
  return splitFields(line.text, likeliestSeparator(line.text));
}

bool isLineOfParameters(const TableLine& line) {
  const TableFields fields = likeliestFields(line);
  if (fields.size() < 5 || fields.size() > 6 || countNumbers(fields) != fields.size()) return false;
  const auto value = [&](std::size_t at) { return parseTableNumber(fields[at]).value_or(0); };
  return parseTableInteger(fields[0]) > 0 && value(1) > 0 && value(1) < 1 && value(2) > 0 &&
         value(3) > 0 && value(4) >= 0;
}

bool looksLikeRow(const TableLine& line) {
  TableFields fields = likeliestFields(line);
  std::erase(fields, "");
  const std::size_t numbers = countNumbers(fields);
  return numbers >= fewestColumns && (4 * numbers >= 3 * fields.size() || isNumber(fields.front()));
}

bool isNumberingOfColumns(const TableLine& line) {
  return std::ranges::any_of(separators, [&](char separator) {
    TableFields fields = splitFields(line.text, separator);
    if (!fields.empty() && fields.front().empty()) fields.erase(fields.begin());
    if (fields.size() < fewestColumns || fields.front().empty()) return false;
    const std::string_view stem = fields.front().substr(0, fields.front().size() - 1);
    if (stem.find_first_of("0123456789.,+-") != std::string_view::npos) return false;
    // Bare numbers must count from 0, because 1 2 3 4 5 6 7 could be a body.
    int number = !stem.empty() && fields.front().back() == '1' ? 1 : 0;
    return std::ranges::all_of(
        fields, [&](auto field) { return field == fmt::format("{}{}", stem, number++); });
  });
}

void requireRowsSoon(std::string_view start) {
  std::vector<TableLine> lines = splitLines(start);
  findTop(lines);
}

TableOutline outlineTable(std::string_view text) {
  TableOutline outline{.rows = splitLines(text)};
  std::vector<TableLine>& lines = outline.rows;
  auto [header, firstRow] = findTop(lines);
  const bool hasHeader = header != lines.end();
  if (firstRow != lines.end()) {
    const auto next = nextUncommented(firstRow, lines.end());
    if (!hasHeader && next != lines.end() && isLineOfParameters(*firstRow) &&
        next->text.size() <= mostTextBytes && likeliestFields(*next).size() >= idColumn)
      firstRow = next;
    outline.separator = separatorOf(*firstRow, hasHeader ? header->text : "");
    const TableFields sample = outline.fieldsOf(*firstRow);
    firstRow =
        std::find_if(hasHeader ? header + 1 : lines.begin(), firstRow, [&](const auto& line) {
          return !line.isComment() && isRowAbove(line, sample, outline.separator, hasHeader);
        });
  }

  // Concatenated files repeat the header and its units, so such repeats are skipped.
  std::set<std::string_view> repeatable;
  for (auto line = lines.begin(); line != firstRow; ++line) {
    const TableFields fields = line->isComment() ? TableFields{} : likeliestFields(*line);
    const bool isCount = line != header && !fields.empty() && countNumbers(fields) == fields.size();
    (isCount ? outline.counts : outline.above).push_back(*line);
    if (hasHeader && line >= header && !line->isComment()) repeatable.insert(line->text);
  }

  std::set<int> afterGaps;
  auto kept = lines.begin();
  for (auto line = firstRow; line != lines.end(); ++line) {
    if (line->text.size() > mostTextBytes && !line->isComment())
      failAt(*line, fmt::format("it is longer than the limit of {} kB", mostTextBytes / 1000));
    if (line->isComment()) outline.comments.push_back(*line);
    if (line->isComment() || isRule(*line) || repeatable.contains(line->text)) continue;
    if (line->text.find_first_not_of(". ") == std::string_view::npos)
      failAt(*line, "dots stand for rows here, so the table was printed only in part");
    if (kept != lines.begin() && line->number > kept[-1].number + 1) afterGaps.insert(line->number);
    *kept++ = *line;
  }
  lines.erase(kept, lines.end());
  if (!lines.empty()) takeNotes(outline, afterGaps);
  cutAlignedColumns(outline);
  return outline;
}

}  // namespace lockstep
