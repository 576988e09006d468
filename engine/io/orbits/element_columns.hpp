// Which column of a table holds which orbital element.
#pragma once

#include "engine/io/table/header.hpp"

namespace lockstep {

inline constexpr std::string_view ownElementColumns = "time,id,a,e,i,node,periapsis,mean_anomaly";

// The angles come last.
enum class Element : std::uint8_t {
  name,
  id,
  time,
  epoch,
  timeOfPericentre,
  mass,
  radius,
  semiMajorAxis,
  pericentre,
  eccentricity,
  inclination,
  node,
  periapsis,
  longitudeOfPeriapsis,
  meanAnomaly,
  trueAnomaly,
  meanLongitude,
};

class ElementColumns {
 public:
  explicit ElementColumns(std::vector<Column> columns);

  [[nodiscard]] std::size_t width() const { return columns_.size(); }
  [[nodiscard]] std::optional<std::size_t> placeOf(Element element) const;
  [[nodiscard]] bool has(Element element) const { return placeOf(element).has_value(); }
  [[nodiscard]] const Column& at(std::size_t place) const { return columns_[place]; }

  // Whether they give an orbit's size and shape, and are not just words of a sentence.
  [[nodiscard]] bool describeOrbits() const;
  // Throws InputError if two hold the same element, or if a unit does not suit its column.
  void requireSound() const;
  // A missing angle or mass is 0. This throws InputError if another column, which has these cells
  // in the first row, could hold it.
  void requireNoHiddenElement(const TableFields& cells) const;
  // Whether they are those that Lockstep writes.
  [[nodiscard]] bool areOwn() const;

  // A column's unit in cgs or radians, if it states one.
  [[nodiscard]] std::optional<double> unitOf(Element element) const;

 private:
  std::vector<Column> columns_;
  std::vector<std::optional<Element>> elements_;
};

}  // namespace lockstep
