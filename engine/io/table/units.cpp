#include "engine/io/table/units.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/body_checks.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/table/comment_units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

std::string_view without(std::string_view edges, std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(edges), text.size()));
  return text.substr(0, text.find_last_not_of(edges) + 1);
}

bool namesUnit(const std::string& field) {
  const std::optional<Unit> unit = parseUnit(field);
  return unit ? unit->dimension != Dimension{}
              : parseUnitOf(dimension::velocity, field).has_value();
}

// The line's fields if most of them are units, and otherwise none.
std::vector<std::string> unitsInRow(std::string_view line) {
  for (const char separator : separators) {
    std::vector<std::string> fields;
    bool afterFactor = false;
    for (const std::string_view field : splitFields(line, separator)) {
      const bool goesOn =
          !fields.empty() &&
          (afterFactor || (separator == ' ' && (field == "/" || fields.back().ends_with('/'))));
      if (!goesOn) fields.emplace_back();
      fields.back().append(goesOn ? " " : "").append(without("[] ", field));
      if (fields.back().starts_with('(') && fields.back().ends_with(')'))
        fields.back() = without("()", field);
      // Splitting at spaces also splits "1e10 Msun" and "km / s", so those are rejoined.
      afterFactor = separator == ' ' && !afterFactor && parseTableNumber(field) > 1;
    }
    const auto filled = std::ranges::count_if(
        fields, [](const std::string& field) { return !without("-", field).empty(); });
    const auto withNumbers = std::ranges::count_if(
        fields, [](const std::string& field) { return field.find_first_of("0123456789") < 2; });
    if (filled < 3 || 2 * withNumbers > filled) continue;
    const auto units = std::ranges::count_if(fields, namesUnit);
    if (units >= 3 && 2 * units > filled) return fields;
  }
  return {};
}

// False if the row does not line up with the columns.
bool takeRowOfUnits(std::vector<std::string> units, Layout& layout) {
  std::vector<Column*> columns;
  for (Column& column : layout.columns) columns.push_back(&column);
  const auto fitsInPlace = [&] {
    const std::size_t x = layout.place[1].value_or(0);
    return x < units.size() && units.size() <= columns.size() && namesUnit(units[x]) &&
           (units.size() == columns.size() || std::ranges::count(units, "") > 0);
  };
  if (!fitsInPlace()) {
    // In a space-separated row, a column without a unit has no field.
    std::erase_if(columns, [](const Column* column) { return !dimensionOfColumn(column->name); });
    if (units.size() > columns.size() || units.size() < firstVelocity) return false;
  }
  for (std::size_t at = 0; at < units.size(); ++at) {
    if (columns[at]->unit.empty()) columns[at]->unit = units[at];
  }
  return true;
}

// ECSV describes each column in YAML, as "- {name: x, unit: km / s, datatype: float64}" or with
// each key on a line of its own.
void takeEcsvUnits(std::span<const TableLine> preamble, Layout& layout) {
  std::vector<std::string> entries;
  for (const TableLine& line : preamble) {
    if (!line.isComment() || line.text.starts_with("meta:")) break;
    const std::string text = withPlainSpaces(line.text);
    if (text.starts_with("- ")) entries.emplace_back();
    if (entries.empty()) continue;
    const bool wraps = entries.back().find('{') != std::string::npos;
    entries.back().append(wraps ? " " : ",").append(text);
  }
  for (const std::string_view entry : entries) {
    const auto valueOf = [&](std::string_view key) {
      const std::size_t at = entry.find(key);
      if (at == std::string_view::npos) return std::string_view();
      const std::string_view rest = entry.substr(at + key.size());
      return without("'\" ", rest.substr(0, rest.find_first_of(",}")));
    };
    const auto column = std::ranges::find(layout.columns, valueOf("name: "), &Column::label);
    if (column != layout.columns.end() && column->unit.empty()) column->unit = valueOf("unit: ");
  }
}

std::optional<double> unitOfColumn(const Layout& layout, std::string_view name) {
  const std::optional<std::size_t> place = layout.placeOf(name);
  if (!place) return std::nullopt;
  const std::string& text = layout.columns[*place].unit;
  // Ephemerides give G times the mass, which is known far better than the mass.
  constexpr Dimension gravitationalParameter{3, 0, -2};
  if (const auto unit = parseUnitOf(gravitationalParameter, text); unit && name == "mass")
    return *unit / cgs::newtonsConstant;
  try {
    return readUnit(fmt::format("its column {}", name), text,
                    dimensionOfColumn(name).value_or(Dimension{}));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; --columns can give it another", error.what()));
  }
}

// A default for bodies that start at rest, where the velocity unit only determines the time unit.
double usualVelocityUnit(double length) {
  if (length > 0.1 * cgs::parsec) return 1e5;
  return length / (length > 0.1 * cgs::astronomicalUnit ? cgs::year : 1);
}

std::optional<double> firstOf(std::initializer_list<std::optional<double>> units) {
  const auto* const found = std::ranges::find_if(units, [](auto unit) { return unit.has_value(); });
  return found != units.end() ? *found : std::nullopt;
}

struct TableStatement {
  StatedUnits units;
  std::optional<double> gravitationalConstant;
};

// For masses given as G M: the length and velocity units determine the mass unit, with G = 1.
void deriveMassUnit(StatedUnits& stated, const UnitSystem& told) {
  if (told.physical()) {
    stated.length = firstOf({stated.length, unitOf(told, dimension::length)});
    stated.velocity = firstOf({stated.velocity, unitOf(told, dimension::velocity)});
  }
  if (stated.length && stated.velocity)
    stated.mass = *stated.length * std::pow(*stated.velocity, 2) / cgs::newtonsConstant;
}

TableStatement statementOf(const Layout& layout, const RunColumns& run,
                           std::span<const TableLine> remarks, const ReadHints& hints) {
  const auto own = [&](std::string_view name) { return unitOfColumn(layout, name); };
  const StatedUnits ofRun = run.units();
  StatedUnits units{firstOf({own("x"), own("y"), own("z"), ofRun.length}),
                    firstOf({own("mass"), ofRun.mass}),
                    firstOf({own("vx"), own("vy"), own("vz"), ofRun.velocity}), own("time")};
  const auto isComplete = [&] { return units.length && units.mass && units.velocity; };
  std::optional<double> constant = run.value(RunColumn::gravity);
  if (isComplete()) return {units, constant};

  const CommentUnits said = readCommentUnits(remarks, units);
  units = said.units;
  if (units.length && !units.velocity) {
    if (!layout.place[firstVelocity]) units.velocity = usualVelocityUnit(*units.length);
    if (units.time) units.velocity = *units.length / *units.time;
  }
  const std::string massLabel = lowerCase(layout.columns.at(layout.place[0].value_or(0)).label);
  if (!units.mass && (said.massesAreGm || massLabel == "gm")) {
    deriveMassUnit(units, hints.units.value_or(UnitSystem{}));
    return {units, 1};
  }
  // With complete physical units, ignore a G from a comment, since it may be in other units.
  return {units, isComplete() ? constant : firstOf({constant, said.gravitationalConstant})};
}

// Even without a physical unit system, the columns are converted to agree with each other.
void convertColumns(World& world, const Layout& layout, const StatedUnits& stated,
                    const UnitSystem& units) {
  const auto factor = [&](std::string_view name, std::optional<double> usual) {
    const std::optional<double> own = unitOfColumn(layout, name);
    if (!units.physical()) return own && usual ? *own / *usual : 1;
    return factorInto(units, dimensionOfColumn(name).value_or(Dimension{}), firstOf({own, usual}));
  };
  for (const std::string_view size : {"softening", "radius"}) {
    if (units.physical() || stated.length || !unitOfColumn(layout, size)) continue;
    throw InputError(fmt::format(
        "it states the unit of {}, but not of x, y and z; write x[au] or the like, or give --units",
        size));
  }
  const double mass = factor("mass", stated.mass);
  const Vec3d lengths{factor("x", stated.length), factor("y", stated.length),
                      factor("z", stated.length)};
  const Vec3d speeds{factor("vx", stated.velocity), factor("vy", stated.velocity),
                     factor("vz", stated.velocity)};
  const double softening = factor("softening", stated.length);
  const bool hasRadii = std::ranges::any_of(world.bodies, &Body::hasRadius);
  const double radius = hasRadii ? factor("radius", stated.length) : 1;
  const auto scaled = [](Vec3d v, Vec3d by) { return Vec3d{v.x * by.x, v.y * by.y, v.z * by.z}; };
  for (Body& body : world.bodies) {
    body.mass *= mass;
    body.position = scaled(body.position, lengths);
    body.velocity = scaled(body.velocity, speeds);
    body.radius *= radius;
    if (body.softening > 0) body.softening *= softening;
  }
}

}  // namespace

bool isRowOfUnits(const TableLine& line) { return !unitsInRow(line.text).empty(); }

std::vector<TableLine> findColumnUnits(std::span<const TableLine> preamble, Layout& layout) {
  if (!preamble.empty() && preamble.front().text.starts_with("%ECSV")) {
    takeEcsvUnits(preamble, layout);
    return {};
  }
  std::vector<TableLine> rest;
  constexpr std::size_t linesAtEachEnd = 100;
  for (std::size_t at = 0; at < preamble.size(); ++at) {
    // Parsing prose is slow, so skip the middle of a long preamble. Units are stated at its ends.
    if (at >= linesAtEachEnd && at + linesAtEachEnd < preamble.size()) continue;
    const TableLine& line = preamble[at];
    std::vector<std::string> units = unitsInRow(line.text);
    const bool isRow = units.size() >= firstVelocity && !units.front().ends_with(':');
    if (!isRow || !takeRowOfUnits(std::move(units), layout)) rest.push_back(line);
  }
  return rest;
}

void settleTableUnits(InputFile& file, const Layout& layout, const RunColumns& run,
                      std::span<const TableLine> remarks, const ReadHints& hints) {
  const auto [stated, constant] = statementOf(layout, run, remarks, hints);
  // A table that states its own G needs no units.
  UnitSystem units =
      adoptUnits(file, stated, constant && !hints.units ? ReadHints{UnitSystem{}} : hints);
  // Its only units may be those of its sizes or its time.
  if (!units.physical()) units = hints.units.value_or(units);
  if (constant) file.options.add({"G", fmt::to_string(*constant), "its G"});
  convertColumns(file.world, layout, stated, units);
  file.world.time = run.value(RunColumn::time).value_or(file.world.time) *
                    factorInto(units, dimension::time, stated.time);
  requireSoundBodies(file.world);
  if (!std::isfinite(file.world.time)) throw InputError("its time overflows");
}

}  // namespace lockstep
