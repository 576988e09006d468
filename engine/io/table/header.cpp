#include "engine/io/table/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>

#include "engine/io/file/files.hpp"
#include "engine/io/table/run.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/units/unit_case.hpp"

namespace lockstep {
namespace {

// Text in brackets may contain separators, so it is set aside and replaced by this mark.
constexpr char bracketMark = '\x01';

struct MarkedHeader {
  std::string text;
  std::vector<std::string> brackets;
};

MarkedHeader markBrackets(std::string_view line) {
  MarkedHeader header;
  std::string inside;
  int depth = 0;
  for (const char letter : withPlainSpaces(line)) {
    const bool opens = letter == '(' || letter == '[';
    const bool closes = letter == ')' || letter == ']';
    if (closes && depth == 1) {
      // A number in brackets is only a column number, so it is dropped.
      if (inside.find_first_not_of("0123456789 ") != std::string::npos) {
        header.text.erase(header.text.find_last_not_of(' ') + 1);
        header.text += bracketMark;
        header.brackets.push_back(inside);
      }
      inside.clear();
    } else if (depth > 0) {
      inside += letter;
    } else if (!opens && !closes && letter != '#' && letter != bracketMark) {
      header.text += letter;
    }
    depth = std::max(depth + (opens ? 1 : 0) - (closes ? 1 : 0), 0);
  }
  return header;
}

std::string canonicalName(std::string_view label) {
  std::string name = lowerCase(label);
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == ',' || letter == '_'; });
  if (name == "m") return "mass";
  if (name == "eps") return "softening";
  if (name.empty()) return name;
  // Accept an axis before or after the quantity, as in xpos or vel_x.
  for (const bool axisFirst : {true, false}) {
    const char axis = axisFirst ? name.front() : name.back();
    if (axis < 'x' || axis > 'z') continue;
    const std::string_view stem = std::string_view(name).substr(axisFirst ? 1 : 0, name.size() - 1);
    if (stem == "pos" || stem == "position" || stem == "r") return {axis};
    if (stem == "vel" || stem == "velocity" || stem == "dot") return {'v', axis};
  }
  return name;
}

// Splits the unit off labels such as "x_pc", "vx km/s" and "mass in kg". Any other suffix, as in
// "x_error", makes it a different column.
bool takeUnitFromLabel(Column& column) {
  const std::string_view label = column.label;
  constexpr std::size_t longestStem = 12;
  for (std::size_t cut = 0; (cut = label.find_first_of("_ /.", cut + 1)) <= longestStem;) {
    const std::string stem = canonicalName(label.substr(0, cut));
    std::string_view unit = label.substr(cut + 1);
    if (unit.starts_with("in ") || unit.starts_with("in_")) unit.remove_prefix(3);
    const std::optional<Dimension> dimension = dimensionOfColumn(stem);
    // Labels such as "M_G" are magnitudes, not masses in grams.
    if (!dimension || (cut == 1 && stem == "mass" && unit.size() == 1)) continue;
    if (label[cut] != '/' && !parseUnitOf(*dimension, unit) && doubtAboutCase(unit).empty())
      continue;
    column.name = stem;
    column.unit = unit;
    // Names like x_mpc are often lower-cased whichever unit is meant, so mark the case as
    // ambiguous.
    if (label[cut] == '_' && unit.starts_with("mpc")) column.unit.replace(0, 3, "MPC");
    return true;
  }
  return false;
}

std::vector<Column> columnsOf(const MarkedHeader& header, char separator) {
  std::vector<Column> columns;
  auto bracket = header.brackets.begin();
  for (const std::string_view field : splitFields(header.text, separator)) {
    Column& column = columns.emplace_back();
    // Drop a prefix, as in "columns: x".
    const std::size_t start = field.rfind(':') + 1;
    for (std::size_t at = 0; at < field.size(); ++at) {
      const bool marks = field[at] == bracketMark;
      if (at >= start && !marks) column.label += field[at];
      if (at >= start && marks && !column.label.empty()) column.unit = *bracket;
      bracket += marks ? 1 : 0;
    }
    // As in "vx/(km/s)".
    if (!column.unit.empty() && column.label.ends_with('/')) column.label.pop_back();
    column.name = canonicalName(column.label);
    // Introductory words and column numbers are not columns themselves.
    const bool leadsIn =
        field.ends_with(':') || column.name == "columns" || column.name == "fields";
    if (separator != ' ' || !leadsIn) continue;
    columns.pop_back();
    if (columns.size() <= 3 && std::ranges::none_of(columns, [](const Column& each) {
          return isKnownColumn(each.name) || !each.unit.empty() ||
                 each.label.find('_') != std::string::npos;
        }))
      columns.clear();
  }
  return columns;
}

std::size_t countNamed(const Layout& layout) {
  return layout.place.size() - std::count(layout.place.begin(), layout.place.end(), std::nullopt);
}

}  // namespace

Layout layoutOf(std::vector<Column> columns) {
  Layout layout{.columns = std::move(columns)};
  // If both "x" and "x_pc" are present, use "x". The other repeats the same quantity.
  for (std::size_t at = 0; at < layout.width(); ++at) {
    Column split = layout.columns[at];
    if (split.unit.empty() && takeUnitFromLabel(split) && !layout.placeOf(split.name))
      layout.columns[at] = std::move(split);
  }
  if (const auto place = layout.placeOf("gm"); place && !layout.placeOf("mass"))
    layout.columns[*place].name = "mass";
  // U, V and W are Galactic velocities.
  if (!layout.placeOf("vx") && layout.placeOf("u") && layout.placeOf("v") && layout.placeOf("w")) {
    for (Column& column : layout.columns) {
      if (column.name == "u" || column.name == "v" || column.name == "w")
        column.name = {'v', static_cast<char>(column.name[0] - 'u' + 'x')};
    }
  }
  for (std::size_t at = 0; at < layout.width(); ++at) {
    const auto* const known = std::ranges::find(columnNames, layout.columns[at].name);
    if (known == columnNames.end()) continue;
    std::optional<std::size_t>& place = layout.place.at(known - columnNames.begin());
    if (place) layout.repeatedName = *known;
    place = at;
  }
  return layout;
}

bool isKnownColumn(std::string_view name) {
  const auto isIt = [&](std::string_view known) { return canonicalName(known) == name; };
  return name == "name" || name == "radius" || std::ranges::any_of(columnNames, isIt) ||
         std::ranges::any_of(runColumnNames, isIt) || std::ranges::any_of(gasColumnNames, isIt);
}

bool mayNameColumns(const TableLine& line) {
  constexpr std::size_t longest = 100000;
  return line.text.size() <= longest && line.text.find_first_of("xXpP") != std::string_view::npos;
}

std::optional<Dimension> dimensionOfColumn(std::string_view name) {
  if (name == "mass") return dimension::mass;
  if (name == "x" || name == "y" || name == "z" || name == "softening" || name == "radius")
    return dimension::length;
  if (name == "vx" || name == "vy" || name == "vz" || name == "u" || name == "v" || name == "w")
    return dimension::velocity;
  if (name == "time") return dimension::time;
  return std::nullopt;
}

std::optional<std::size_t> Layout::placeOf(std::string_view label) const {
  const auto found = std::ranges::find(columns, canonicalName(label), &Column::name);
  return found == columns.end() ? std::nullopt
                                : std::optional<std::size_t>(found - columns.begin());
}

bool Layout::namesMassAndPosition() const {
  return std::find(place.begin(), place.begin() + firstVelocity, std::nullopt) ==
         place.begin() + firstVelocity;
}

bool Layout::isNeeded(std::size_t at) const {
  return std::count(place.begin(), place.begin() + idColumn, at) > 0;
}

bool Layout::contradictsUsualOrder(std::size_t rowWidth) const {
  std::vector<std::size_t> named;
  for (const std::optional<std::size_t>& each : std::span(place).first(typeColumn)) {
    if (each) named.push_back(*each);
  }
  // A phrase such as "x y z in m" states units, and is not a list of columns.
  if (named.size() < 6 && placeOf("in")) return false;
  for (const char* position : {"pos", "position", "xyz", "x1"}) {
    if (placeOf(position) && placeOf(position) < place[0] && width() <= rowWidth) return true;
  }
  if (named.size() < 6 && (named.size() < 3 || named.size() + 1 < width())) return false;
  // The mass may have an unknown name, such as M1, if it is the first column.
  const bool massMisplaced =
      !place[0] && (place[1] != 1 || (width() == rowWidth && columns[0].name.find('m') != 0));
  return massMisplaced || !std::is_sorted(named.begin(), named.end());
}

Layout readHeader(const TableLine& line, std::size_t rowWidth) {
  const MarkedHeader header = markBrackets(line.text);
  const auto merit = [&](const Layout& layout) {
    return std::tuple(countNamed(layout), layout.width() == rowWidth,
                      layout.width() + 1 == rowWidth);
  };
  Layout best;
  for (const char separator : separators) {
    const std::vector<Column> columns = columnsOf(header, separator);
    Layout layout = layoutOf(columns);
    if (line.isComment() && columns.size() > rowWidth) {
      const Layout last =
          layoutOf({columns.end() - static_cast<std::ptrdiff_t>(rowWidth), columns.end()});
      if (countNamed(last) == rowWidth && countNamed(last) == countNamed(layout) && rowWidth > 0)
        layout = last;
    }
    if (merit(layout) > merit(best)) best = std::move(layout);
  }
  return best;
}

Layout layoutAt(std::string_view header, char separator) {
  return layoutOf(columnsOf(markBrackets(header), separator));
}

Layout parseColumns(std::string_view list) {
  const char separator = list.find(',') == std::string_view::npos ? ' ' : ',';
  Layout layout = layoutAt(list, separator);
  const auto refuse = [](const std::string& cause) { throw InputError("columns " + cause); };
  for (const Column& column : layout.columns) {
    if (column.name == "..." && &column == &layout.columns.back()) continue;
    if (column.name == "-" || isKnownColumn(column.name)) continue;
    refuse(fmt::format("has '{}', but takes {}, name and time, or - to skip one", column.label,
                       fmt::join(columnNames, ", ")));
  }
  if (!layout.namesMassAndPosition()) refuse("must name mass, x, y and z");
  return layout;
}

}  // namespace lockstep
