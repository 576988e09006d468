#include "engine/io/table/run.hpp"

#include <fmt/format.h>

#include "sim/core/errors.hpp"

namespace lockstep {

RunColumns::RunColumns(const Layout& layout) {
  for (std::size_t column = 0; column < places_.size(); ++column)
    places_.at(column) = layout.placeOf(runColumnNames.at(column));
  for (const std::string_view name : gasColumnNames) {
    const std::optional<std::size_t> place = layout.placeOf(name);
    // Lockstep writes no unit here, so a column that has one is the user's own, and is ignored.
    if (!place || !layout.columns[*place].unit.empty()) continue;
    gasPlaces_.push_back(*place);
    unmodelled_.addGasField(std::string(name));
  }
  if (layout.placeOf("shape") && layout.placeOf("qw")) {
    unmodelled_.incomplete =
        "it is a table of solids, which lacks their walls, materials and uniform field; go on from "
        "a checkpoint, which --out FILE.hdf5 writes";
  }
}

void RunColumns::readRow(const TableFields& fields, bool isGas, int line,
                         const ReadNumber& number) {
  for (std::size_t column = 0; column < places_.size(); ++column) {
    const std::string_view field = fieldAt(fields, places_.at(column));
    const bool isTime = RunColumn(column) == RunColumn::time;
    // In a table that Lockstep did not write, a non-numeric time, such as a date, is ignored.
    if (field.empty() || (isTime && !has(RunColumn::gravity) && !parseTableNumber(field))) continue;
    const std::string_view name = runColumnNames.at(column);
    const double value = number(field, name);
    std::optional<double>& earlier = values_.at(column);
    if (earlier.value_or(value) != value) {
      throw InputError(
          fmt::format("line {}: {} is {}, but an earlier row has {}; a table holds one run at one "
                      "time, so keep "
                      "those rows, or skip the column with --columns",
                      line, name, value, earlier.value_or(0)));
    }
    if (value < 0 && !isTime) throw InputError(fmt::format("line {}: {} is negative", line, name));
    earlier = value;
  }
  if (!isGas) return;
  ++unmodelled_.gasBodies;
  for (std::size_t k = 0; k < gasPlaces_.size(); ++k) {
    GasField& gas = unmodelled_.gasFields[k];
    const std::string_view field = fieldAt(fields, gasPlaces_[k]);
    gas.values.push_back(field.empty() ? 0 : number(field, gas.name));
  }
}

StatedUnits RunColumns::units() const {
  const auto unit = [&](RunColumn column) {
    return value(column) > 0 ? value(column) : std::nullopt;
  };
  return {unit(RunColumn::lengthUnit), unit(RunColumn::massUnit), unit(RunColumn::velocityUnit)};
}

void RunColumns::moveInto(InputFile& file) {
  if (unmodelled_.gasBodies == 0) unmodelled_.gasFields.clear();
  unmodelled_.periodicBox = value(RunColumn::periodicBox).value_or(0);
  if (value(RunColumn::spline) > 0) file.options.add({"softening-law", "spline", "its columns"});
  if (value(RunColumn::relativity) > 0) file.options.add({"relativity", "on", "its columns"});
  if (value(RunColumn::merging) > 0) file.options.add({"collisions", "merge", "its columns"});
  unmodelled_.lacksPotentials = value(RunColumn::inPotentials) > 0;
  if (has(RunColumn::gravity) && !value(RunColumn::gravity) && file.world.count() > 0)
    unmodelled_.unknownUnits = "its column gravitational_constant is empty";
  file.unmodelled = std::move(unmodelled_);
}

}  // namespace lockstep
