#include "engine/io/orbits/element_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/body_checks.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/orbits/element_columns.hpp"
#include "engine/io/orbits/element_header.hpp"
#include "engine/io/orbits/ephemeris.hpp"
#include "engine/io/stated_units.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/kepler.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {
namespace {

class ElementReader {
 public:
  ElementReader(const ElementTableTop& top, const ReadHints& hints)
      : columns_(top.columns), separator_(top.separator) {
    columns_.requireSound();
    chooseUnits(hints);
    for (int each = 0; each <= static_cast<int>(Element::meanLongitude); ++each) {
      const auto element = static_cast<Element>(each);
      const std::optional<double> unit = columns_.unitOf(element);
      sources_.push_back({columns_.placeOf(element),
                          element >= Element::inclination ? unit.value_or(radiansPerDegree)
                          : element == Element::mass ? factorInto(units_, dimension::mass, unit)
                          : element == Element::time ? factorInto(units_, dimension::time, unit)
                                                     : factorInto(units_, dimension::length, unit),
                          unit.has_value()});
    }
  }

  void add(const TableLine& line) {
    line_ = line;
    cells_ = splitCells(line.text, separator_);
    while (cells_.size() > columns_.width() && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() != columns_.width()) {
      failAt(line,
             fmt::format("it has {} columns, where the table has {}{}", cells_.size(),
                         columns_.width(),
                         separator_ == ' ' ? "; put names in quotes, and 0 in blank cells" : ""));
    }
    World& world = file_.world;
    const bool isFirst = world.bodies.empty();
    if (isFirst) columns_.requireNoHiddenElement(cells_);
    readTime(isFirst);
    Body body{.mass = columns_.has(Element::mass) ? value(Element::mass) : 0};
    if (body.mass < 0) failAt(line, "the mass is negative");
    if (!isMissingValue(trimmed(cell(Element::radius)))) body.radius = value(Element::radius);
    if (body.radius < 0) failAt(line, "the radius is negative");
    if (isCentral()) {
      if (!isFirst) failAt(line, "it has no orbit, but only the first row can be the central body");
      if (body.mass == 0) failAt(line, "the central body needs a mass");
    } else {
      if (isFirst) addCentralBody();
      if (world.count() == 1) takeFirstEpoch();
      const auto [position, velocity] = stateOf(constant_ * (world.bodies[0].mass + body.mass));
      body.position = position;
      body.velocity = velocity;
    }
    append(body, parseTableText(trimmed(cell(Element::name))));
    world.bodies.back().id = parseTableInteger(cell(Element::id)).value_or(world.bodies.back().id);
  }

  InputFile finish() {
    std::vector<Body>& bodies = file_.world.bodies;
    if (bodies.empty()) throw InputError("it has a header of orbital elements, but no rows");
    marks_.requireUnambiguous(separator_);
    requireNoRadians();
    // The body that was added takes the least id that the rows leave free.
    if (addedCenter_) {
      std::vector<bool> taken(bodies.size());
      for (const Body& body : std::span(bodies).subspan(1)) {
        if (body.id >= 0 && body.id < std::ssize(taken)) taken[body.id] = true;
      }
      bodies[0].id = std::ranges::find(taken, false) - taken.begin();
    }
    if (carriedRows_ > 0) {
      if (std::any_of(bodies.begin() + 1, bodies.end(),
                      [](const Body& body) { return body.mass > 0; }))
        throw InputError(
            "its orbits are for several epochs, and its masses would have changed them in between; "
            "keep the rows of one epoch");
      file_.hasCarriedOrbits = true;
      file_.warnings.push_back(
          fmt::format("{} of its orbits are for another epoch than the first, and are carried "
                      "there under the central body alone",
                      carriedRows_));
    }
    if (addedCenter_) describeAsEphemeris();
    if (addedCenter_ && units_.physical() && std::ranges::any_of(bodies, &Body::hasRadius))
      bodies[0].radius = parseUnit("Rsun").value_or(Unit{}).cgs / unitOf(units_, dimension::length);
    requireSoundBodies(file_.world);
    if (!std::isfinite(file_.world.time)) throw InputError("its time overflows");
    return std::move(file_);
  }

 private:
  static constexpr double leastJulianDate = 1e6;

  struct Source {
    std::optional<std::size_t> place;
    double factor;
    bool statesUnit;
  };

  [[nodiscard]] const Source& sourceOf(Element element) const {
    return sources_[static_cast<std::size_t>(element)];
  }
  [[nodiscard]] std::string_view cell(Element element) const {
    return fieldAt(cells_, sourceOf(element).place);
  }
  [[nodiscard]] bool gives(Element element) const { return !isMissingValue(cell(element)); }

  double number(Element element) {
    const std::optional<double> parsed = parseTableNumber(cell(element));
    if (!parsed || !std::isfinite(*parsed)) {
      failAt(line_,
             fmt::format("{} is '{:.40}', which is not a finite number",
                         columns_.at(sourceOf(element).place.value_or(0)).label, cell(element)));
    }
    marks_.see(cell(element), line_.number);
    return *parsed;
  }
  double value(Element element) { return sourceOf(element).factor * number(element); }

  // A table with no such column has 0.
  double angle(Element element) {
    if (!sourceOf(element).place) return 0;
    const double given = number(element);
    if (!sourceOf(element).statesUnit && element != Element::inclination) {
      largestAngle_ = std::max(largestAngle_, std::abs(given));
      hasFractions_ = hasFractions_ || given != std::round(given);
    }
    return sourceOf(element).factor * given;
  }

  void chooseUnits(const ReadHints& hints) {
    const std::optional<double> axis = columns_.unitOf(Element::semiMajorAxis);
    const bool hasLength = axis || columns_.unitOf(Element::pericentre);
    const bool hasMass = columns_.unitOf(Element::mass).has_value();
    units_ = hints.units.value_or(UnitSystem{});
    if (!units_.physical() && (hasLength || hasMass)) {
      if (!hasLength || (columns_.has(Element::mass) && !hasMass)) {
        throw InputError(fmt::format(
            "it states the unit of its {}, but not of its {}; write both, as in a[au] and "
            "mass[Msun], or give --units",
            hasMass ? "masses" : "lengths", hasMass ? "lengths" : "masses"));
      }
      units_ = parseUnitSystem("au-day");
    }
    if (!units_.physical() && columns_.unitOf(Element::radius)) {
      throw InputError(
          "it states the unit of its radii, but not of its orbits; write a[au], or give --units");
    }
    constant_ = hints.gravitationalConstant.value_or(gravitationalConstantIn(units_));
    if (!(constant_ > 0)) throw InputError("orbital elements need a G above 0");
    if (units_.physical()) file_.options.add({"units", nameOf(units_), "its units"});
    if (!units_.physical() || hints.gravitationalConstant)
      file_.options.add({"G", fmt::to_string(constant_), "its elements"});
  }

  void readTime(bool isFirst) {
    if (!gives(Element::time)) return;
    const double time = value(Element::time);
    if (!isFirst && time != file_.world.time)
      failAt(line_, "it is for another time than the first row; keep the rows of one time");
    file_.world.time = time;
  }

  // A Julian date, or a modified one.
  double dateIn(Element element) {
    constexpr double modification = 2400000.5;
    const bool isModified =
        lowerCase(columns_.at(sourceOf(element).place.value_or(0)).label).ends_with("mjd");
    return number(element) + (isModified ? modification : 0);
  }

  // The time from a date of this row to the epoch of the first orbit.
  double timeSince(Element date) {
    if (date == Element::epoch && cell(date) == firstEpoch_) return 0;
    if (!units_.physical() || !julianEpoch_ || !(dateIn(date) > leastJulianDate)) {
      failAt(line_, fmt::format(
                        "{}; that needs Julian dates in a column epoch, and --units such as au-day",
                        date == Element::epoch
                            ? "it would have to be carried to the epoch of the first row"
                            : "it gives the time of its pericentre"));
    }
    return (julianEpoch_.value_or(0) - dateIn(date)) * cgs::day / unitOf(units_, dimension::time);
  }

  void takeFirstEpoch() {
    firstEpoch_ = cell(Element::epoch);
    if (!isNumber(firstEpoch_) || !(dateIn(Element::epoch) > leastJulianDate)) return;
    julianEpoch_ = dateIn(Element::epoch);
    if (units_.physical() && !columns_.has(Element::time))
      file_.world.time = *julianEpoch_ * cgs::day / unitOf(units_, dimension::time);
  }

  bool isCentral() {
    const auto lacks = [&](Element size) { return !gives(size) || number(size) == 0; };
    return lacks(Element::pericentre) && lacks(Element::semiMajorAxis);
  }

  void addCentralBody() {
    addedCenter_ = true;
    const bool physical = units_.physical();
    append({.mass = physical ? cgs::solarMass / unitOf(units_, dimension::mass) : 1},
           physical ? "Sun" : "");
    file_.warnings.push_back(
        fmt::format("its first row is not a central body with no orbit, so {} is added",
                    physical ? "the Sun" : "one of mass 1"));
  }

  // So that a scene can put it around the Sun of other files. Without units, it has no codes.
  void describeAsEphemeris() {
    const World& world = file_.world;
    Ephemeris& ephemeris = file_.ephemeris;
    ephemeris = {{sunCode, "Sun"}, {}, world.time != 0};
    if (!units_.physical()) return;
    ephemeris.codes.assign(world.count(), CatalogEntry::noCode);
    ephemeris.codes[0] = sunCode;
    const std::optional<std::size_t> place = columns_.placeOf(Element::name);
    if (!place || columns_.at(*place).label != "full_name") return;
    for (const auto& [body, name] : world.names) {
      if (body > 0) ephemeris.codes[body] = entryAsJplNames(name).code;
    }
  }

  void append(Body body, std::string name) {
    World& world = file_.world;
    body.component = world.bodies.empty() ? Component::sun
                     : body.mass > 0      ? Component::planet
                                          : Component::star;
    body.type = body.mass > 0 ? otherType : starType;
    if (!name.empty()) world.names[world.count()] = std::move(name);
    world.add(body);
  }

  RelativeState stateOf(double attraction) {
    using enum Element;
    const double e = number(eccentricity);
    if (e < 0) failAt(line_, "the eccentricity is negative");
    // Catalogues give both, rounded. Near a parabola the pericentre is the more precise.
    const bool byAxis = !gives(pericentre) || (gives(semiMajorAxis) && e < 0.5);
    Conic conic{value(byAxis ? semiMajorAxis : pericentre), e, angle(inclination), angle(node)};
    try {
      if (byAxis) conic.pericentre = pericentreOf(conic.pericentre, e);
    } catch (const InputError& error) {
      failAt(line_, error.what());
    }
    if (!(conic.pericentre > 0)) failAt(line_, "the pericentre must be above 0");
    conic.periapsis = columns_.has(periapsis) || !columns_.has(longitudeOfPeriapsis)
                          ? angle(periapsis)
                          : angle(longitudeOfPeriapsis) - conic.node;
    const double carried = timeSince(epoch);
    carriedRows_ += carried != 0 ? 1 : 0;
    const double rate = meanMotionOf(conic, attraction);
    // A comet's mean anomaly is too near 0 or 360° for its digits.
    const bool hasAnomaly = gives(meanAnomaly) || gives(trueAnomaly) || gives(meanLongitude);
    if (columns_.has(timeOfPericentre) &&
        (!hasAnomaly || (e > 0.9 && gives(timeOfPericentre) && julianEpoch_ && units_.physical())))
      return atMeanAnomaly(conic, rate * timeSince(timeOfPericentre), attraction);
    if (columns_.has(trueAnomaly) && !columns_.has(meanAnomaly)) {
      const double anomaly = angle(trueAnomaly);
      if (carried != 0)
        failAt(line_, "it is for another epoch than the first row, and has no mean anomaly");
      if (1 + e * std::cos(anomaly) <= 0)
        failAt(line_, "its orbit never reaches that true anomaly");
      return atTrueAnomaly(conic, anomaly, attraction);
    }
    const bool byLongitude = columns_.has(meanLongitude) && !columns_.has(meanAnomaly);
    const double anomaly =
        byLongitude ? angle(meanLongitude) - conic.periapsis - conic.node : angle(meanAnomaly);
    return atMeanAnomaly(conic, anomaly + rate * carried, attraction);
  }

  void requireNoRadians() const {
    if (!hasFractions_ || largestAngle_ > 2 * std::numbers::pi + 0.001 || columns_.areOwn()) return;
    throw InputError(
        "no angle is over 2\u03c0, so they could be in radians; give each its unit, as in "
        "node[deg] or node[rad], in the header or with --columns");
  }

  ElementColumns columns_;
  char separator_;
  std::vector<Source> sources_;  // for each Element
  UnitSystem units_;
  double constant_ = 1;
  InputFile file_{.format = "elements"};
  TableLine line_{};
  TableFields cells_;
  DecimalMarks marks_;
  std::string_view firstEpoch_;
  std::optional<double> julianEpoch_;
  int carriedRows_ = 0;
  bool addedCenter_ = false;
  double largestAngle_ = 0;  // of those with no unit
  bool hasFractions_ = false;
};

}  // namespace

bool startsAsElementTable(std::string_view start, std::string_view columns) {
  constexpr std::size_t longestTop = 100000;
  return topOfElementTable(splitLines(start.substr(0, longestTop)), columns).has_value();
}

InputFile readElementTable(std::string_view text, const ReadHints& hints) {
  const std::vector<TableLine> lines = splitLines(text);
  std::optional<ElementTableTop> top = topOfElementTable(lines, hints.columns);
  if (!top) throw InputError("its header does not name a and e");
  completeElementTop(lines, *top);
  requireRoomForBodies(lines.size() - top->firstRow + 1);
  ElementReader reader(*top, hints);
  for (const TableLine& line : std::span(lines).subspan(top->firstRow)) {
    if (!line.isComment() && !isRule(line) && line.text != top->header) reader.add(line);
  }
  return reader.finish();
}

}  // namespace lockstep
