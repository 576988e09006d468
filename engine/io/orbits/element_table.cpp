#include "engine/io/orbits/element_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/body_checks.hpp"
#include "engine/io/orbits/element_columns.hpp"
#include "engine/io/stated_units.hpp"
#include "engine/io/table/units.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/kepler.hpp"
#include "sim/scene/particles/sampling.hpp"

namespace lockstep {
namespace {

// Where the rows start, and how they are laid out.
struct ElementTableTop {
  std::vector<Column> columns;
  char separator;
  std::size_t firstRow;
  std::string_view header{};
};

bool hasNumber(const TableLine& line, char separator) {
  return !line.isComment() && std::ranges::any_of(splitCells(line.text, separator), isNumber);
}

Layout givenElementColumns(std::string_view list) {
  return layoutAt(list, list.find(',') == std::string_view::npos ? ' ' : ',');
}

// The header is the last line above the first row of as many cells that names elements.
std::optional<ElementTableTop> topOfElementTable(const std::vector<TableLine>& lines,
                                                 std::string_view given) {
  constexpr std::size_t mostLinesAbove = 300;
  constexpr std::size_t longestHeader = 10000;
  const std::vector<Column> named = givenElementColumns(given).columns;
  if (!given.empty() && !ElementColumns(named).describeOrbits()) return std::nullopt;
  std::optional<ElementTableTop> top;
  for (std::size_t at = 0; at < std::min(lines.size(), mostLinesAbove); ++at) {
    const TableLine& line = lines[at];
    if (line.text.size() > longestHeader) break;
    for (const char separator : separators) {
      const TableFields fields = splitFields(line.text, separator);
      const auto numbers = line.isComment() ? 0 : std::ranges::count_if(fields, isNumber);
      if (!given.empty()) {
        const bool fits = fields.size() <= named.size() &&
                          named.size() <= splitCells(line.text, separator).size();
        if (numbers > 0 && fits) return ElementTableTop{named, separator, at};
      } else if (numbers >= 2 || (numbers == 1 && top && separator == top->separator)) {
        if (top && splitCells(line.text, top->separator).size() < top->columns.size() &&
            lines[top->firstRow - 1].isComment())
          return std::nullopt;
        return top;
      } else if (Layout layout = layoutAt(line.text, separator); layout.namesMassAndPosition()) {
        return std::nullopt;
      } else if (ElementColumns(layout.columns).describeOrbits()) {
        top = {std::move(layout.columns), separator, at + 1, line.text};
        break;
      }
    }
  }
  if (!given.empty())
    throw InputError(fmt::format("no row has the {} columns that --columns names", named.size()));
  return top;
}

// From ECSV's comments, or from a row of units.
void takeElementUnits(const std::vector<TableLine>& lines, ElementTableTop& top) {
  if (lines.front().text.starts_with("%ECSV")) {
    Layout layout{.columns = std::move(top.columns)};
    findColumnUnits(std::span(lines).first(top.firstRow), layout);
    top.columns = std::move(layout.columns);
  }
  for (; top.firstRow < lines.size() && !hasNumber(lines[top.firstRow], top.separator);
       ++top.firstRow) {
    const TableLine& line = lines[top.firstRow];
    if (line.isComment() || isRule(line)) continue;
    const TableFields cells = splitCells(line.text, top.separator);
    if (cells.size() != top.columns.size()) {
      failAt(line,
             "it is neither a body, nor a unit for each column; write the units in the "
             "header, as in a[au]");
    }
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::size_t first = std::min(cells[at].find_first_not_of("[("), cells[at].size());
      const std::string_view unit = cells[at].substr(first);
      if (top.columns[at].unit.empty())
        top.columns[at].unit = unit.substr(0, unit.find_last_not_of(")]") + 1);
    }
  }
}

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
    if (isFirst) requireNoAngleInUnknownColumn();
    readTime(isFirst);
    Body body{.mass = columns_.has(Element::mass) ? value(Element::mass) : 0};
    if (body.mass < 0) failAt(line, "the mass is negative");
    if (isCentral()) {
      if (!isFirst) failAt(line, "it has no orbit, but only the first row can be the central body");
      if (body.mass == 0) failAt(line, "the central body needs a mass");
    } else {
      if (isFirst) addCentralBody();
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
    requireSoundBodies(file_.world);
    if (!std::isfinite(file_.world.time)) throw InputError("its time overflows");
    return std::move(file_);
  }

 private:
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
    constant_ = hints.gravitationalConstant.value_or(gravitationalConstantIn(units_));
    if (!(constant_ > 0)) throw InputError("orbital elements need a G above 0");
    if (units_.physical()) file_.options.add({"units", nameOf(units_), "its units"});
    if (!units_.physical() || hints.gravitationalConstant)
      file_.options.add({"G", fmt::to_string(constant_), "its elements"});
  }

  void readTime(bool isFirst) {
    const std::pair now{gives(Element::time) ? value(Element::time) : times_.first,
                        std::string(gives(Element::epoch) ? cell(Element::epoch) : times_.second)};
    const bool isFirstOrbit = isFirst || (file_.world.count() == 1 && times_.second.empty());
    if ((!isFirst && now.first != times_.first) || (!isFirstOrbit && now.second != times_.second))
      failAt(line_, "it is for another time than the first row; keep the rows of one time");
    times_ = now;
    file_.world.time = now.first;
  }

  bool isCentral() {
    const auto lacks = [&](Element size) { return !gives(size) || number(size) == 0; };
    return lacks(Element::semiMajorAxis) && lacks(Element::pericentre);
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
    if (columns_.has(trueAnomaly) && !columns_.has(meanAnomaly)) {
      const double anomaly = angle(trueAnomaly);
      if (1 + e * std::cos(anomaly) <= 0)
        failAt(line_, "its orbit never reaches that true anomaly");
      return atTrueAnomaly(conic, anomaly, attraction);
    }
    const bool byLongitude = columns_.has(meanLongitude) && !columns_.has(meanAnomaly);
    return atMeanAnomaly(
        conic,
        byLongitude ? angle(meanLongitude) - conic.periapsis - conic.node : angle(meanAnomaly),
        attraction);
  }

  // A missing angle is 0, which would be wrong if it is only spelled in another way.
  void requireNoAngleInUnknownColumn() const {
    using enum Element;
    const bool hasAll =
        columns_.has(inclination) && columns_.has(node) &&
        (columns_.has(periapsis) || columns_.has(longitudeOfPeriapsis)) &&
        (columns_.has(meanAnomaly) || columns_.has(trueAnomaly) || columns_.has(meanLongitude));
    for (std::size_t at = 0; at < columns_.width() && !hasAll; ++at) {
      const std::string& label = columns_.at(at).label;
      if (columns_.isKnown(at) || label.empty() || label == "-" || isText(cells_[at])) continue;
      throw InputError(fmt::format(
          "it lacks one of i, node, periapsis and mean_anomaly, which its column '{:.40}' could "
          "hold; name the columns with --columns, where - skips one",
          label));
    }
  }

  // Lockstep's own name for the anomaly stands for degrees.
  void requireNoRadians() const {
    const std::optional<std::size_t> anomaly = columns_.placeOf(Element::meanAnomaly);
    if (!hasFractions_ || largestAngle_ > 2 * std::numbers::pi + 0.001 ||
        (anomaly && columns_.at(*anomaly).label == "mean_anomaly"))
      return;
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
  std::pair<double, std::string> times_;  // the time and the epoch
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
  takeElementUnits(lines, *top);
  requireRoomForBodies(lines.size() - top->firstRow + 1);
  ElementReader reader(*top, hints);
  for (const TableLine& line : std::span(lines).subspan(top->firstRow)) {
    if (!line.isComment() && !isRule(line) && line.text != top->header) reader.add(line);
  }
  return reader.finish();
}

}  // namespace lockstep
