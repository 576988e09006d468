#include "engine/io/packing/sphere_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/body_checks.hpp"
#include "engine/io/packing/sphere_rows.hpp"
#include "engine/io/table/outline.hpp"
#include "engine/io/table/units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// Titles and the header end within this, and no row is longer.
constexpr std::size_t mostBytesAboveSpheres = 250000;

std::ptrdiff_t numbersAmong(const TableFields& fields) {
  return std::ranges::count_if(fields, isNumber);
}

char separatorOfSpheres(const TableLine& row) {
  return std::ranges::max(separators, {},
                          [&](char each) { return numbersAmong(splitFields(row.text, each)); });
}

struct SphereTableTop {
  std::optional<std::size_t> header;
  std::size_t firstRow = 0;
};

// Below a header the rows start at once, so that one with a typo is reported and not skipped.
SphereTableTop topOfSphereTable(const std::vector<TableLine>& lines) {
  SphereTableTop top;
  std::size_t bytes = 0;
  for (std::size_t& at = top.firstRow; at < lines.size(); ++at) {
    const TableLine& line = lines[at];
    if ((bytes += line.text.size()) > mostBytesAboveSpheres) {
      throw InputError(fmt::format("it holds no rows of numbers in its first {} kB",
                                   mostBytesAboveSpheres / 1000));
    }
    const bool isBelowHeader = top.header && !lines[*top.header].isComment();
    if (!isBelowHeader && mayNameColumns(line) &&
        SphereRows::namesPlace(readHeader(line, 0).columns)) {
      top.header = at;
    } else if (!line.isComment() && !isRule(line) && !isRowOfUnits(line)) {
      const TableFields fields = splitFields(line.text, separatorOfSpheres(line));
      const std::ptrdiff_t numbers = numbersAmong(fields);
      const bool isCount = numbers == 1 && fields.size() == 1;
      if ((isBelowHeader && !isCount) || (numbers >= 3 && 2 * numbers > std::ssize(fields))) break;
    }
  }
  return top;
}

std::vector<Column> usualSphereColumns(std::span<const TableLine> above, const TableLine& row,
                                       char separator) {
  constexpr std::string_view remedy =
      R"(name them in a header, or with a key such as columns = "id,x,y,z,radius")";
  const std::size_t width = splitFields(row.text, separator).size();
  for (const TableLine& line : above) {
    if (!line.isComment() && !isRule(line) && !isNumberingOfColumns(line) &&
        splitFields(line.text, separator).size() == width)
      failAt(line, fmt::format("these columns do not include x, y and z; {}", remedy));
  }
  if (width > 4) {
    failAt(row, fmt::format("it has {} columns, but a table with no header is x y z radius; {}",
                            width, remedy));
  }
  return SphereRows::columnsNamed(width == 4 ? "x,y,z,radius" : "x,y,z");
}

}  // namespace

bool startsAsMasslessSphereTable(std::string_view text) {
  const std::vector<TableLine> lines = splitLines(text.substr(0, mostBytesAboveSpheres));
  const std::optional<std::size_t> header = topOfSphereTable(lines).header;
  const Layout layout = header ? readHeader(lines[*header], 0) : Layout{};
  return SphereRows::namesSize(layout.columns) && !layout.placeOf("mass");
}

Packing readSphereTable(std::string_view text, std::string_view columns) {
  const std::vector<TableLine> lines = splitLines(text);
  const auto [header, firstRow] = topOfSphereTable(lines);
  if (firstRow == lines.size())
    throw InputError(
        "it holds no rows of numbers; a table of spheres has x y z radius on each line");
  requireRoomForBodies(lines.size() - firstRow);
  const std::span above = std::span(lines).first(firstRow);
  const TableLine& sample = lines[firstRow];
  const char separator = separatorOfSpheres(sample);
  const std::size_t width = splitFields(sample.text, separator).size();
  Layout layout = !columns.empty() ? layoutOf(SphereRows::columnsNamed(columns))
                  : header         ? readHeader(lines[*header], width)
                                   : layoutOf(usualSphereColumns(above, sample, separator));
  findColumnUnits(above, layout);

  Packing packing{.format = "table"};
  SphereRows rows(layout.columns, packing);
  DecimalMarks marks;
  std::int64_t count = 0;
  for (const TableLine& line : std::span(lines).subspan(firstRow)) {
    if (line.isComment() || isRule(line) || (header && line.text == lines[*header].text)) continue;
    TableFields fields = splitFields(line.text, separator);
    const std::size_t cells =
        separator == ' ' || fields.size() >= layout.width()
            ? fields.size()
            : std::min(splitCells(line.text, separator).size(), layout.width());
    if (cells != layout.width())
      failAt(line, fmt::format("it has {} columns, where the table has {}", cells, layout.width()));
    fields.resize(cells);
    try {
      rows.add(fields);
    } catch (const InputError& error) {
      failAt(line, error.what());
    }
    for (std::size_t at = 0; at < cells; ++at) {
      if (rows.reads(at)) marks.see(fields[at], line.number);
    }
    ++count;
  }
  marks.requireUnambiguous(separator);
  for (const TableLine& line : above) {
    const TableFields fields = splitFields(line.text, ' ');
    if (line.isComment() || fields.size() != 1) continue;
    if (const auto announced = parseTableInteger(fields[0]); announced && announced != count)
      failAt(line, fmt::format("it announces {} spheres but holds {}", *announced, count));
  }
  return packing;
}

}  // namespace lockstep
