// The lines and fields of a text table, as people and programs really write them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/table/numbers.hpp"

namespace lockstep {

inline constexpr std::array separators{';', ',', '\t', '|', ' '};

// A mass and a position.
inline constexpr std::size_t fewestColumns = 4;

struct TableLine {
  int number;
  std::string_view text;    // without any marker or trailing comment
  std::string_view marker;  // of a comment, with the blanks after it

  [[nodiscard]] bool isComment() const { return !marker.empty(); }
};

using TableFields = std::vector<std::string_view>;

// Empty if the row does not have it.
inline std::string_view fieldAt(const TableFields& fields, std::optional<std::size_t> place) {
  return place && *place < fields.size() ? fields[*place] : std::string_view();
}

// Throws an InputError with the line's number.
[[noreturn]] void failAt(const TableLine& line, std::string_view cause);

// An empty row, or a line of dashes or the like.
bool isRule(const TableLine& line);

// Leaves out blank lines. Takes a byte-order mark and any kind of line ending.
std::vector<TableLine> splitLines(std::string_view text);

// A space as the separator stands for any run of spaces and tabs. Fields come trimmed and without
// their quotes.
TableFields splitCells(std::string_view line, char separator);

// The same, less the empty ones at the end, which spreadsheets pad rows with. Between spaces an
// empty field is written as "", and stays.
TableFields splitFields(std::string_view line, char separator);

// With an ordinary space for each no-break one, which web pages and word processors leave.
std::string withPlainSpaces(std::string_view text);

// On one line, and with a doubled quote made single.
std::string parseTableText(std::string_view field);

}  // namespace lockstep
