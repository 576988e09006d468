#include "engine/io/orbits/element_columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/file/files.hpp"
#include "engine/io/stated_units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// In lower case, with no spaces or underscores. They include those of JPL, the MPC and REBOUND.
constexpr auto elementNames = std::to_array<std::pair<Element, std::string_view>>({
    {Element::name, " name fullname "},
    {Element::id, " id "},
    {Element::time, " time "},
    {Element::epoch, " epoch epochjd epochmjd datetimejd jd mjd jdtdb "},
    {Element::timeOfPericentre, " tp tpjd "},
    {Element::mass, " mass m "},
    {Element::radius, " radius "},
    {Element::semiMajorAxis, " a sma semimajoraxis semi-majoraxis "},
    {Element::pericentre, " pericentre pericenter q qr "},
    {Element::eccentricity, " e ec ecc eccentricity "},
    {Element::inclination, " i in inc incl inclination "},
    {Element::node, " node om raan \u03a9 "},
    {Element::periapsis, " periapsis w peri argp omega \u03c9 "},
    {Element::longitudeOfPeriapsis, " varpi pomega \u03d6 "},
    {Element::meanAnomaly, " meananomaly ma "},
    {Element::trueAnomaly, " trueanomaly f nu ta "},
    {Element::meanLongitude, " meanlongitude lambda l "},
});

std::optional<Element> elementNamed(std::string_view label) {
  // Astronomers tell these apart by their case.
  if (label == "M") return Element::meanAnomaly;
  if (label == "Omega" || label == "OMEGA") return Element::node;
  if (label == "Q") return std::nullopt;
  std::string name = lowerCase(label);
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == '_'; });
  for (const auto& [element, names] : elementNames) {
    if (names.find(' ' + name + ' ') != std::string_view::npos) return element;
  }
  return std::nullopt;
}

std::optional<Dimension> dimensionOfElement(Element element) {
  if (element == Element::mass) return dimension::mass;
  if (element == Element::time) return dimension::time;
  if (element == Element::semiMajorAxis || element == Element::pericentre ||
      element == Element::radius)
    return dimension::length;
  if (element >= Element::inclination) return dimension::angle;
  return std::nullopt;
}

// It also takes a unit from the end of the label, as in "a_au" or "i deg".
std::optional<Element> identify(Column& column) {
  const std::string_view label = column.label;
  // Any table's header gives the unit of a label such as "mass_jup".
  if (column.name == "mass" && !column.unit.empty() && label != "M" && lowerCase(label) != "gm")
    return Element::mass;
  for (std::size_t cut = label.size(); cut != std::string_view::npos && cut > 0;
       cut = column.unit.empty() ? label.find_last_of("_ /", cut - 1) : 0) {
    std::optional<Element> element = elementNamed(label.substr(0, cut));
    const std::string_view unit = cut < label.size() ? label.substr(cut + 1) : column.unit;
    if (label.substr(0, cut) == "M" && parseUnitOf(dimension::mass, unit)) element = Element::mass;
    if (!element) continue;
    const std::optional<Dimension> dimension = dimensionOfElement(*element);
    if (cut < label.size() && !(dimension && parseUnitOf(*dimension, unit))) continue;
    column.unit = std::string(unit);
    return element;
  }
  return std::nullopt;
}

}  // namespace

ElementColumns::ElementColumns(std::vector<Column> columns) : columns_(std::move(columns)) {
  for (Column& column : columns_) elements_.push_back(identify(column));
}

std::optional<std::size_t> ElementColumns::placeOf(Element element) const {
  const auto found = std::ranges::find(elements_, element);
  return found == elements_.end() ? std::nullopt
                                  : std::optional<std::size_t>(found - elements_.begin());
}

bool ElementColumns::describeOrbits() const {
  const auto unknown = std::ranges::count(elements_, std::optional<Element>());
  // Columns that are only lettered a, b, c and so on have an f too.
  const auto known = std::ssize(elements_) - unknown - (has(Element::trueAnomaly) ? 1 : 0);
  const bool hasPlace = std::ranges::all_of(std::array{"x", "y", "z"}, [&](const char* axis) {
    return std::ranges::count(columns_, axis, &Column::name) > 0;
  });
  return !hasPlace && has(Element::eccentricity) &&
         (has(Element::semiMajorAxis) || has(Element::pericentre)) && (unknown == 0 || known > 2);
}

void ElementColumns::requireSound() const {
  bool inRadians = false;
  std::string_view unitless;
  for (std::size_t at = 0; at < width(); ++at) {
    const std::optional<Element> element = elements_[at];
    if (!element) continue;
    if (const std::size_t first = placeOf(*element).value_or(at);
        first != at && element != Element::epoch) {
      throw InputError(fmt::format(
          "its columns {} and {} mean the same; name the columns with --columns, where - skips one",
          columns_[first].label, columns_[at].label));
    }
    const std::optional<double> unit = unitOf(*element);
    if (*element < Element::inclination) continue;
    inRadians = inRadians || unit == 1;
    if (!unit) unitless = columns_[at].label;
  }
  if (inRadians && !unitless.empty())
    throw InputError(fmt::format(
        "some of its angles are in radians, but {} has no unit; give it one", unitless));
}

void ElementColumns::requireNoHiddenElement(const TableFields& cells) const {
  using enum Element;
  const bool hasAnomaly =
      has(meanAnomaly) || has(trueAnomaly) || has(meanLongitude) || has(timeOfPericentre);
  const bool hasPeriapsis = has(periapsis) || has(longitudeOfPeriapsis);
  const bool hasAngles = has(inclination) && has(node) && hasPeriapsis && hasAnomaly;
  for (std::size_t at = 0; at < width(); ++at) {
    const std::string& label = columns_[at].label;
    const auto refuse = [&](std::string_view what) {
      throw InputError(fmt::format(
          "its column '{:.40}' could hold {}; name the columns with --columns, where - skips one",
          label, what));
    };
    if (label == "m" && columns_[at].unit.empty() && hasPeriapsis && !hasAnomaly)
      refuse("the mass or the mean anomaly");
    if (elements_[at] || label.empty() || label == "-" || isText(cells[at])) continue;
    const std::string lower = lowerCase(label);
    if (!has(mass) && (lower.starts_with("gm") || lower.find("mass") != std::string::npos))
      refuse("the mass");
    if (!has(epoch) && lower.find("epoch") != std::string::npos) refuse("the epoch");
    if (!hasAngles) refuse("whichever of i, node, periapsis and mean_anomaly it lacks");
  }
}

bool ElementColumns::areOwn() const {
  std::string header;
  for (const Column& column : columns_) header += column.label + ',';
  return header.starts_with(ownElementColumns);
}

std::optional<double> ElementColumns::unitOf(Element element) const {
  const std::optional<std::size_t> place = placeOf(element);
  const std::optional<Dimension> dimension = dimensionOfElement(element);
  if (!place || !dimension) return std::nullopt;
  return readUnit("its column " + columns_[*place].label, columns_[*place].unit, *dimension);
}

}  // namespace lockstep
