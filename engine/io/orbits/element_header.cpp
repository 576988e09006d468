#include "engine/io/orbits/element_header.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/orbits/element_columns.hpp"
#include "engine/io/table/units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

bool hasNumber(const TableLine& line, char separator) {
  return !line.isComment() && std::ranges::any_of(splitCells(line.text, separator), isNumber);
}

Layout givenElementColumns(std::string_view list) {
  return layoutAt(list, list.find(',') == std::string_view::npos ? ' ' : ',');
}

void takeUnitsOfElements(const TableLine& line, ElementTableTop& top) {
  const TableFields cells = splitCells(line.text, top.separator);
  if (cells.size() < top.columns.size() ||
      (cells.size() > top.columns.size() && !cells.back().empty())) {
    failAt(line,
           "it is neither a body, nor a unit for each column; write the units in the header, as in "
           "a[au]");
  }
  for (std::size_t at = 0; at < top.columns.size(); ++at) {
    const std::string_view unit =
        cells[at].substr(std::min(cells[at].find_first_not_of("[("), cells[at].size()));
    if (top.columns[at].unit.empty())
      top.columns[at].unit = unit.substr(0, unit.find_last_not_of(")]") + 1);
  }
}

// Its header has bars, with lines of types, units and nulls below, and its rows have none.
bool takeIpacHeader(const std::vector<TableLine>& lines, ElementTableTop& top) {
  const auto hasBars = [](const TableLine& line) { return line.text.starts_with('|'); };
  const std::span below = std::span(lines).subspan(top.firstRow);
  const auto row = std::ranges::find_if_not(below, hasBars);
  if (!top.header.starts_with('|') || row == below.end() ||
      std::any_of(below.begin(), row, [](const TableLine& line) { return hasNumber(line, '|'); }))
    return false;
  if (row - below.begin() > 1) takeUnitsOfElements(below[1], top);
  std::erase_if(top.columns, [](const Column& column) { return column.label.empty(); });
  top.firstRow += row - below.begin();
  top.separator = ' ';
  return true;
}

}  // namespace

// The header is the last line above the first row that names elements.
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

void completeElementTop(const std::vector<TableLine>& lines, ElementTableTop& top) {
  if (takeIpacHeader(lines, top)) return;
  if (lines.front().text.starts_with("%ECSV")) {
    Layout layout{.columns = std::move(top.columns)};
    findColumnUnits(std::span(lines).first(top.firstRow), layout);
    top.columns = std::move(layout.columns);
  }
  for (; top.firstRow < lines.size(); ++top.firstRow) {
    const TableLine& line = lines[top.firstRow];
    if (line.isComment() || isRule(line)) continue;
    if (!hasNumber(line, top.separator)) {
      takeUnitsOfElements(line, top);
      continue;
    }
    // R and pandas number the rows, and give that column no name.
    const TableFields fields = splitFields(line.text, top.separator);
    if (top.separator == ' ' && fields.size() == top.columns.size() + 1 &&
        (fields[0] == "0" || fields[0] == "1") &&
        (top.header.starts_with(' ') || top.header.starts_with('"')))
      top.columns.insert(top.columns.begin(), Column{});
    return;
  }
}

}  // namespace lockstep
