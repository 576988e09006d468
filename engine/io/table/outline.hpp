// Classifies a table's lines: the rows, and the text above and below them.
#pragma once

#include <deque>

#include "engine/io/table/text.hpp"

namespace lockstep {

struct TableOutline {
  std::vector<TableLine> above;   // titles, comments, the header and its units
  std::vector<TableLine> counts;  // lines of a few numbers, such as "N time"
  std::vector<TableLine> rows;
  std::vector<TableLine> comments;  // among the rows and below them
  std::vector<TableLine> notes;     // other text below them
  char separator = ' ';
  std::deque<std::string> cutLines;  // owns the text of lines rewritten by cutAlignedColumns

  [[nodiscard]] bool isEcsv() const {
    return !above.empty() && above.front().text.starts_with("%ECSV");
  }
  // Includes the empty cells at the end of the line.
  [[nodiscard]] std::size_t countCells(const TableLine& line) const {
    return splitCells(line.text, separator).size();
  }
  [[nodiscard]] TableFields fieldsOf(const TableLine& line) const {
    return splitFields(line.text, separator);
  }
};

// Throws InputError if there is too much text before the first row.
TableOutline outlineTable(std::string_view text);
// Makes that same check on only the start of a file.
void requireRowsSoon(std::string_view start);

// True if the fields are mostly numbers or start with one. It is lenient, so that a row with a typo
// is reported instead of being skipped as a title.
bool looksLikeRow(const TableLine& line);

// Splits the line at the separator that yields the most numbers.
TableFields likeliestFields(const TableLine& line);

// Whether this is NBODY0's parameter line: N, eta, output interval, end time and squared softening.
bool isLineOfParameters(const TableLine& line);

// Such as "0,1,2,3" or "V1 V2 V3 V4", which programs write for columns that have no names.
bool isNumberingOfColumns(const TableLine& line);

}  // namespace lockstep
