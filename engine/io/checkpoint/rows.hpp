// What the tables of rigid bodies share.
#pragma once

#include <fmt/core.h>

#include "engine/io/hdf5/record_table.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

inline constexpr FieldRange notNegative{0};
inline constexpr FieldRange zeroToOne{0, 1};
inline constexpr FieldRange perhapsInfinite{-HUGE_VAL, HUGE_VAL};

inline FieldRange indexBelow(std::size_t count, double lowest = 0) {
  return {lowest, static_cast<double>(count) - 1};
}

inline void requireOfRow(bool holds, std::string_view what, std::size_t index,
                         std::string_view fault) {
  if (!holds) throw InputError(fmt::format("{} {} {}", what, index, fault));
}

inline bool isUnitLength(Vec4<double> v) {
  return std::abs(dot(v.xyz(), v.xyz()) + v.w * v.w - 1) < 1e-3;
}

inline void describeShape(RecordFields& fields, const Shape<double>& shape) {
  fields.field("half_extents", shape.halfExtents, notNegative);
  fields.field("radius", shape.radius, notNegative);
  fields.optionalField("inner_radius", shape.inner, notNegative);
  fields.optionalField("outer_radius", shape.outer, notNegative);
  fields.optionalField("fullness", shape.fullness, notNegative);
  fields.optionalField("compound", shape.compound, FieldRange{0, INT32_MAX});
}

inline bool isSolidShape(const Shape<double>& shape, const World& world) {
  const bool flat = shape.halfExtents.x == 0 && shape.halfExtents.y == 0;
  const RoundedBox<double>& box = shape;
  return box.innerRadius() > 0 && std::isfinite(box.outerRadius()) && (shape.radius == 0 || flat) &&
         (!shape.isCompound() ||
          (shape.compound < std::ssize(world.compounds) && shape.radius == 0 && shape.inner > 0 &&
           std::isnormal(shape.volume())));
}

// A column of names beside a table's rows.
template <class Row>
void addNamesOf(Hdf5Writer& file, const std::string& table, const std::vector<Row>& rows) {
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const Row& row : rows) names.push_back(row.name);
  if (!names.empty()) file.addTexts(table + "/name", names);
}

template <class Row>
void readNamesOf(const Hdf5Reader& file, const std::string& table, std::vector<Row>& rows) {
  if (rows.empty()) return;
  const std::vector<std::string> names = file.texts(table + "/name");
  if (names.size() != rows.size()) throw InputError(table + "/name does not have one for each row");
  for (std::size_t i = 0; i < names.size(); ++i) rows[i].name = names[i];
}

}  // namespace lockstep
