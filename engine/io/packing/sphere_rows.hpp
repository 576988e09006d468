// Turns rows of named columns into solids. Tables and LAMMPS's files share this.
#pragma once

#include <span>

#include "engine/io/packing/packing.hpp"
#include "engine/io/table/header.hpp"

namespace lockstep {

// Its errors are InputErrors without the line.
class SphereRows {
 public:
  // Columns that it does not know are ignored. Units of columns become the packing's.
  SphereRows(const std::vector<Column>& columns, Packing& packing);

  // Whether the columns give a place, and whether they give a size.
  static bool namesPlace(const std::vector<Column>& columns);
  static bool namesSize(const std::vector<Column>& columns);
  // Parses the user's list of names, such as "id,x,y,z,-,diameter".
  static std::vector<Column> columnsNamed(std::string_view list);

  // Takes a field for each column.
  void add(std::span<const std::string_view> fields);
  // Whether the column is read as a number.
  [[nodiscard]] bool reads(std::size_t column) const;

 private:
  struct Source {
    std::size_t quantity;
    std::size_t column;
    double factor = 1;
  };

  void takeUnits(const std::vector<Column>& columns);

  Packing& packing_;
  std::vector<Source> sources_;
  std::uint32_t given_ = 0;  // a bit for each quantity
  std::optional<std::size_t> idColumn_;
  std::optional<std::size_t> typeColumn_;
  std::optional<std::size_t> shapeColumn_;
};

// Puts the solids in the order of their ids. Throws InputError if two share one.
void sortSolidsById(World& world);

}  // namespace lockstep
