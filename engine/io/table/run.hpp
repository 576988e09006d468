// The columns that describe the run, so that a table reopens with the same time, G and units. Most
// have the same value in every row.
#pragma once

#include <array>
#include <functional>

#include "engine/io/stated_units.hpp"
#include "engine/io/table/header.hpp"

namespace lockstep {

enum class RunColumn {
  time,
  gravity,
  lengthUnit,
  massUnit,
  velocityUnit,
  spline,
  periodicBox,
  inPotentials,
  relativity,
  merging
};
inline constexpr auto runColumnNames = std::to_array<std::string_view>(
    {"time", "gravitational_constant", "unit_length_cm", "unit_mass_g", "unit_velocity_cm_s",
     "spline_softening", "periodic_box", "in_potentials", "relativity", "merging"});

// The fields of gas that a table holds, under Gadget's names.
inline constexpr auto gasColumnNames = std::to_array<std::string_view>(
    {"InternalEnergy", "Density", "SmoothingLength", "Temperature", "Metallicity"});

class RunColumns {
 public:
  explicit RunColumns(const Layout& layout);

  // Throws InputError if the row disagrees with an earlier one. `number` parses a field, and uses
  // `name` in its error message.
  using ReadNumber = std::function<double(std::string_view field, std::string_view name)>;
  void readRow(const TableFields& fields, bool isGas, int line, const ReadNumber& number);

  [[nodiscard]] StatedUnits units() const;
  [[nodiscard]] std::optional<double> value(RunColumn column) const {
    return values_.at(static_cast<std::size_t>(column));
  }
  // Transfers everything except the units and the time.
  void moveInto(InputFile& file);

 private:
  [[nodiscard]] bool has(RunColumn column) const {
    return places_.at(static_cast<std::size_t>(column)).has_value();
  }

  std::array<std::optional<std::size_t>, runColumnNames.size()> places_;
  std::array<std::optional<double>, runColumnNames.size()> values_;
  std::vector<std::size_t> gasPlaces_;
  Unmodelled unmodelled_;
};

}  // namespace lockstep
