// Which lines of a table are its rows, and what stands above and below them.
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
  std::deque<std::string> cutLines;  // the text of lines that were cut by position

  [[nodiscard]] bool isEcsv() const {
    return !above.empty() && above.front().text.starts_with("%ECSV");
  }
  // With the empty ones at its end.
  [[nodiscard]] std::size_t countCells(const TableLine& line) const {
    return splitCells(line.text, separator).size();
  }
  [[nodiscard]] TableFields fieldsOf(const TableLine& line) const {
    return splitFields(line.text, separator);
  }
};

// Throws InputError if no row comes within the limit for titles.
TableOutline outlineTable(std::string_view text);
// The same check, for which the start of a text will do.
void requireRowsSoon(std::string_view start);

// Mostly numbers, or led by them, so that a row with one slip in it is reported and not skipped as
// a title.
bool looksLikeRow(const TableLine& line);

// By the separator that gives it the most numbers.
TableFields likeliestFields(const TableLine& line);

// NBODY0's N, eta, interval of output, end and squared softening.
bool isLineOfParameters(const TableLine& line);

// Such as "0,1,2,3" or "V1 V2 V3 V4", which programs write for columns that have no names.
bool isNumberingOfColumns(const TableLine& line);

}  // namespace lockstep
