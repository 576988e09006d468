#include "app/io/table_run.hpp"

#include <fmt/format.h>

#include "sim/core/errors.hpp"

namespace lockstep {

RunColumns::RunColumns(const Layout& layout) {
  for (std::size_t column = 0; column < places_.size(); ++column)
    places_.at(column) = layout.placeOf(runColumnNames.at(column));
  for (const std::string_view name : gasColumnNames) {
    const std::optional<std::size_t> place = layout.placeOf(name);
    // One with a unit of its own is the user's note.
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

void RunColumns::readRow(std::span<const std::string_view> fields, bool isGas) {
  const auto numberAt = [&](std::optional<std::size_t> place) -> std::optional<double> {
    if (!place || *place >= fields.size()) return std::nullopt;
    const std::optional<double> number = parseTableNumber(fields[*place]);
    return number && std::isfinite(*number) ? number : std::nullopt;
  };
  for (std::size_t column = 0; column < places_.size(); ++column) {
    const std::optional<double> number = numberAt(places_.at(column));
    std::optional<double>& earlier = values_.at(column);
    if (!number || number == earlier) continue;
    const std::string_view name = runColumnNames.at(column);
    if (earlier) {
      throw InputError(fmt::format(
          "{} is {}, but an earlier row has {}; a table holds one run at one time, so keep those "
          "rows, or skip the column with --columns",
          name, *number, *earlier));
    }
    if (*number < 0 && RunColumn(column) != RunColumn::time)
      throw InputError(fmt::format("{} is negative", name));
    earlier = number;
  }
  if (!isGas) return;
  ++unmodelled_.gasBodies;
  for (std::size_t field = 0; field < gasPlaces_.size(); ++field)
    unmodelled_.gasFields[field].values.push_back(numberAt(gasPlaces_[field]).value_or(0));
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
  if (value(RunColumn::spline) > 0)
    file.options.push_back({"softening-law", "spline", "its columns"});
  if (places_.at(static_cast<std::size_t>(RunColumn::gravity)) && !value(RunColumn::gravity) &&
      file.world.count() > 0)
    unmodelled_.unknownUnits = "its column gravitational_constant is empty";
  file.unmodelled = std::move(unmodelled_);
}

}  // namespace lockstep
