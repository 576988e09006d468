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

// A row needs at least a mass and a position.
inline constexpr std::size_t fewestColumns = 4;

struct TableLine {
  int number;
  std::string_view text;    // without any marker or trailing comment
  std::string_view marker;  // the comment marker and the blanks after it, or empty

  [[nodiscard]] bool isComment() const { return !marker.empty(); }
};

using TableFields = std::vector<std::string_view>;

// Empty if the row has no such field.
inline std::string_view fieldAt(const TableFields& fields, std::optional<std::size_t> place) {
  return place && *place < fields.size() ? fields[*place] : std::string_view();
}

// Throws an InputError with the line's number.
[[noreturn]] void failAt(const TableLine& line, std::string_view cause);

// An empty row, or a line of dashes or the like.
bool isRule(const TableLine& line);

// Without the blanks at its ends.
std::string_view trimmed(std::string_view text);

// Omits blank lines. Accepts a byte-order mark and any kind of line ending.
std::vector<TableLine> splitLines(std::string_view text);

// A space as the separator means any run of spaces and tabs. Fields are trimmed and unquoted.
TableFields splitCells(std::string_view line, char separator);

// Like splitCells, without the empty cells that spreadsheets pad rows with. In a space-separated
// line an empty field is written as "", and is kept.
TableFields splitFields(std::string_view line, char separator);

// Replaces no-break spaces, which web pages and word processors leave, with ordinary ones.
std::string withPlainSpaces(std::string_view text);

// Decodes a text field: line breaks become spaces, and doubled quotes become single ones.
std::string parseTableText(std::string_view field);

}  // namespace lockstep
