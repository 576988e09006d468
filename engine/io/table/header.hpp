// Which column of a table holds what.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "engine/io/table/text.hpp"
#include "sim/core/units/unit.hpp"

namespace lockstep {

// The first seven are in the usual order, which a table with no header has.
inline constexpr auto columnNames = std::to_array<std::string_view>(
    {"mass", "x", "y", "z", "vx", "vy", "vz", "id", "type", "softening"});
inline constexpr std::size_t firstVelocity = 4;
inline constexpr std::size_t idColumn = 7;
inline constexpr std::size_t typeColumn = 8;
inline constexpr std::size_t softeningColumn = 9;

// Of a column with this name, if it is a quantity.
std::optional<Dimension> dimensionOfColumn(std::string_view name);

struct Column {
  std::string label;  // as written, less any unit in brackets
  std::string name;   // the usual one, or else the label in lower case and without separators
  std::string unit;   // as written
};

struct Layout {
  std::array<std::optional<std::size_t>, columnNames.size()> place;  // in a row, for each name
  std::vector<Column> columns;                                       // as in a row
  std::string_view repeatedName;

  [[nodiscard]] std::size_t width() const { return columns.size(); }
  // The first column of that label, whatever its case and its underscores.
  [[nodiscard]] std::optional<std::size_t> placeOf(std::string_view label) const;
  [[nodiscard]] bool namesMassAndPosition() const;
  // Whether that column is the mass, or part of the position or the velocity.
  [[nodiscard]] bool isNeeded(std::size_t at) const;
  // Whether it is a list of columns, and not as a table with no header would have them.
  [[nodiscard]] bool contradictsUsualOrder(std::size_t rowWidth) const;
};

Layout layoutOf(std::vector<Column> columns);

// Whether Lockstep reads a column of this name.
bool isKnownColumn(std::string_view name);

// A quick test that rules most text out.
bool mayNameColumns(const TableLine& line);

// Reads any line as a header. A comment may lead in with words, as in "columns are", which are
// dropped where that makes it `rowWidth` wide.
Layout readHeader(const TableLine& line, std::size_t rowWidth);

// Reads a header whose separator is known.
Layout layoutAt(std::string_view header, char separator);

// The user's list, such as "-,mass,x[pc],y,z,...". Throws InputError for a name that means nothing.
Layout parseColumns(std::string_view list);

}  // namespace lockstep
