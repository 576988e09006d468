// Parses a table's header into a layout, which says which column holds what.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "engine/io/table/text.hpp"
#include "sim/core/units/unit.hpp"

namespace lockstep {

// The first seven are in the default order, which is assumed for a table with no header.
inline constexpr auto columnNames = std::to_array<std::string_view>(
    {"mass", "x", "y", "z", "vx", "vy", "vz", "id", "type", "softening"});
inline constexpr std::size_t firstVelocity = 4;
inline constexpr std::size_t idColumn = 7;
inline constexpr std::size_t typeColumn = 8;
inline constexpr std::size_t softeningColumn = 9;

// The dimension of a column with this name, if it is a physical quantity.
std::optional<Dimension> dimensionOfColumn(std::string_view name);

struct Column {
  std::string label;  // as written, without any unit in brackets
  std::string name;   // the canonical name, or the label in lower case without separators
  std::string unit;   // as written
};

struct Layout {
  // The index of each of columnNames.
  std::array<std::optional<std::size_t>, columnNames.size()> place;
  std::vector<Column> columns;  // in the file's order
  std::string_view repeatedName;

  [[nodiscard]] std::size_t width() const { return columns.size(); }
  // The first column with that label, ignoring case and underscores.
  [[nodiscard]] std::optional<std::size_t> placeOf(std::string_view label) const;
  [[nodiscard]] bool namesMassAndPosition() const;
  // Whether that column is the mass, or part of the position or the velocity.
  [[nodiscard]] bool isNeeded(std::size_t at) const;
  // Whether this looks like a list of columns in another order than the default one.
  [[nodiscard]] bool contradictsUsualOrder(std::size_t rowWidth) const;
};

Layout layoutOf(std::vector<Column> columns);

// Whether Lockstep reads a column of this name.
bool isKnownColumn(std::string_view name);

// A quick test that rules most text out.
bool mayNameColumns(const TableLine& line);

// Parses any line as a header. A comment may start with words such as "columns are", which are
// dropped if that leaves `rowWidth` columns.
Layout readHeader(const TableLine& line, std::size_t rowWidth);

// Reads a header whose separator is known.
Layout layoutAt(std::string_view header, char separator);

// Parses the value of --columns, such as "-,mass,x[pc],y,z,...". Throws InputError for an unknown
// name.
Layout parseColumns(std::string_view list);

}  // namespace lockstep
