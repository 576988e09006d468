// Reads a table of bodies: optional titles, body count and header, and then a row for each body.
#include <fmt/core.h>

#include <algorithm>

#include "engine/io/body_checks.hpp"
#include "engine/io/gadget/gadget.hpp"
#include "engine/io/input_file.hpp"
#include "engine/io/table/rows.hpp"
#include "engine/io/table/summary.hpp"
#include "engine/io/table/units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

class TableReader {
 public:
  TableReader(std::string_view text, const ReadHints& hints)
      : hints_(hints),
        outline_(outlineTable(text)),
        columns_(chooseColumns(outline_, hints.columns)),
        placeOfName_(layout().placeOf("name")),
        placeOfRadius_(layout().placeOf("shape") ? std::nullopt : layout().placeOf("radius")) {}

  InputFile read() {
    std::vector<TableLine> remarks = outline_.above;
    std::erase_if(remarks, [&](const TableLine& line) {
      // Skip the header, and commented-out rows, which may be many and state no units.
      return (columns_.header && line.text == columns_.header->text) ||
             line.text.find_first_not_of("0123456789+-.eE \t,;|") == std::string_view::npos;
    });
    remarks = findColumnUnits(remarks, columns_.layout);
    if (placeOfRadius_) {
      const std::string& unit = layout().columns[*placeOfRadius_].unit;
      radiiAreSound_ = unit.empty() || parseUnitOf(dimension::length, unit);
    }
    requireRoomForBodies(outline_.rows.size());
    file_.world.bodies.reserve(outline_.rows.size());
    RunColumns run(layout());
    RowFitter fitter(outline_, columns_, file_.warnings);
    SummaryFinder summaries(outline_, layout());
    checkRowsOfWords();
    for (const TableLine& line : outline_.rows) {
      TableFields fields = outline_.fieldsOf(line);
      fitter.joinWords(line, fields);
      if (summaries.isSummary(line, fields, file_)) continue;
      fitter.requireFit(line, fields);
      readRow(line, fields, run);
    }
    marks_.requireUnambiguous(outline_.separator);
    requireNoRowOfColumnNumbers();
    readCounts();
    checkWhatIsLeftOut();
    run.moveInto(file_);
    settleTableUnits(file_, layout(), run, remarks, hints_);
    return std::move(file_);
  }

 private:
  [[nodiscard]] const Layout& layout() const { return columns_.layout; }

  // Checks the lines between the header and the first row. One with a word in place of each value
  // may be a body.
  void checkRowsOfWords() {
    // Data types, as R and Polars print them under the header.
    constexpr auto types = std::to_array<std::string_view>({"<", "f32", "f64", "i64"});
    bool warned = false;
    for (const TableLine& line : outline_.above) {
      if (!columns_.header || line.number <= columns_.header->number || line.isComment() ||
          isRule(line) || isRowOfUnits(line))
        continue;
      const TableFields fields = outline_.fieldsOf(line);
      const bool isOfIpac = line.text.starts_with('|') && outline_.separator != '|';
      const bool namesRowLabels = fields.size() == 1 && layout().columns.front().label.empty();
      if (isOfIpac || namesRowLabels) continue;
      const auto isWord = [&](std::optional<std::size_t> place) {
        const std::string_view cell = fieldAt(fields, place);
        return !cell.empty() &&
               std::ranges::none_of(types, [&](auto type) { return cell.starts_with(type); });
      };
      if (fields.size() <= layout().width() &&
          std::all_of(layout().place.begin(), layout().place.begin() + firstVelocity, isWord)) {
        failAt(line,
               "it has words in place of a mass and a position, and is not a row of known units; "
               "delete it, or start it with #");
      }
      if (std::exchange(warned, true)) continue;
      file_.warnings.push_back(
          fmt::format("the text under the header, from line {} on, is left out", line.number));
    }
  }

  // A first row of 1 2 3 4 5 6 7 may be column numbers, unless the next row also counts upwards.
  void requireNoRowOfColumnNumbers() const {
    const auto countsFrom = [](const TableFields& fields, std::int64_t next) {
      return std::ranges::all_of(fields,
                                 [&](auto field) { return field == std::to_string(next++); });
    };
    if (file_.world.count() < 2 || !countsFrom(outline_.fieldsOf(outline_.rows[0]), 1)) return;
    const TableFields second = outline_.fieldsOf(outline_.rows[1]);
    if (countsFrom(second, parseTableInteger(second[0]).value_or(0) % INT32_MAX)) return;
    failAt(outline_.rows[0],
           "it could be a body or number the columns; delete it, or write its 1 as 1.0");
  }

  // Reads the numbers above the rows: "N", "N time", "N 3 time", PeTar's "number N time", or
  // NBODY0's "N eta interval end softening^2".
  void readCounts() {
    if (outline_.counts.empty()) return;
    const TableLine& first = outline_.counts.front();
    std::vector<double> numbers;
    for (const TableLine& line : outline_.counts) {
      for (const std::string_view field : likeliestFields(line))
        numbers.push_back(number(line, field, "a number above the rows"));
    }
    World& world = file_.world;
    const bool hasDimensions =
        numbers.size() == 3 && numbers[0] == world.count() && numbers[1] == 3;
    const bool isOfPetar = numbers.size() == 3 && !hasDimensions && numbers[1] == world.count() &&
                           numbers[0] == std::floor(numbers[0]);
    const bool isOfNbody0 = isLineOfParameters(first) && outline_.counts.size() == 1;
    if (numbers.size() > 2 && !hasDimensions && !isOfPetar && !isOfNbody0) {
      failAt(first, fmt::format("it has {} numbers, and is neither a row nor a count of the {} "
                                "rows; delete it, or start it with #",
                                likeliestFields(first).size(), world.count()));
    }
    if (!isOfPetar && numbers[0] != world.count()) {
      failAt(first, fmt::format("it announces {} bodies but holds {}", numbers[0], world.count()));
    }
    if (isOfNbody0) {
      for (Body& body : world.bodies) body.softening = std::sqrt(numbers[4]);
    } else if (numbers.size() > 1) {
      world.time = numbers.back();
    }
  }

  void checkWhatIsLeftOut() {
    std::vector<std::string>& warnings = file_.warnings;
    bool warned = false;
    for (const std::vector<TableLine>* lines : {&outline_.above, &outline_.comments}) {
      for (const TableLine& line : *lines) {
        const TableFields fields = line.isComment() ? outline_.fieldsOf(line) : TableFields{};
        if (fields.size() != layout().width() || (warned && placeOfName_ != 0) ||
            !looksLikeRow(line))
          continue;
        if (placeOfName_ == 0 && line.marker == "#" && parseTableInteger(fields.front())) {
          failAt(line, fmt::format("#{:.20} could be a name or start a comment; put the name in "
                                   "quotes, or a space after the #",
                                   fields.front()));
        }
        if (std::exchange(warned, true)) continue;
        warnings.push_back(
            fmt::format("line {} looks like a body, but is left out as a comment", line.number));
      }
    }
    if (columns_.header && !columns_.header->isComment() && looksLikeRow(*columns_.header)) {
      warnings.push_back(fmt::format("line {} is left out as the numbers of the columns",
                                     columns_.header->number));
    }
    if (!outline_.notes.empty()) {
      warnings.push_back(fmt::format("the text from line {} on is left out as a note",
                                     outline_.notes.front().number));
    }
    if (!layout().place[firstVelocity])
      warnings.emplace_back("it has no columns vx, vy and vz, so the bodies start at rest");
    if (!radiiAreSound_) {
      warnings.emplace_back(
          "its column radius is left out, since it does not hold lengths of 0 or more");
      for (Body& body : file_.world.bodies) body.radius = 0;
    }
    if (file_.world.count() == 0) warnings.emplace_back("it holds no bodies");
  }

  void readRow(const TableLine& line, const TableFields& fields, RunColumns& run) {
    const auto field = [&](std::size_t column) {
      return fieldAt(fields, layout().place.at(column));
    };
    const auto value = [&](std::size_t column) {
      const std::optional<std::size_t> place = layout().place.at(column);
      if (place >= fields.size()) {
        failAt(line, fmt::format("it has {} columns, where the table has {}, so {} is missing",
                                 fields.size(), layout().width(), columnNames.at(column)));
      }
      return place ? number(line, field(column), columnNames.at(column)) : 0.0;
    };
    Body body{.mass = value(0),
              .position = {value(1), value(2), value(3)},
              .velocity = {value(4), value(5), value(6)}};
    if (body.mass < 0) {
      failAt(line, columns_.header
                       ? "the mass is negative"
                       : "the mass is negative; if the columns are not mass x y z vx vy vz, name "
                         "them with --columns");
    }
    if (!isMissingValue(field(softeningColumn))) {
      body.softening = value(softeningColumn);
      if (body.softening < 0) failAt(line, "the softening is negative");
    }
    // Few runs use the radii, so a table that has other things under that name still opens.
    if (const std::string_view radius = fieldAt(fields, placeOfRadius_); !isMissingValue(radius)) {
      body.radius = parseTableNumber(radius).value_or(-1);
      radiiAreSound_ = radiiAreSound_ && body.radius >= 0 && std::isfinite(body.radius);
    }
    // A non-numeric type, such as a spectral class, is ignored.
    if (const auto type = parseTableInteger(field(typeColumn));
        type && *type >= 0 && *type <= INT8_MAX) {
      body.type = static_cast<std::int8_t>(*type);
      body.component = componentOfType(body.type);
    }
    // If the id is not an integer, the body's row number is used.
    body.id = parseTableInteger(field(idColumn)).value_or(file_.world.count());
    if (const std::string_view name = fieldAt(fields, placeOfName_); !name.empty())
      file_.world.names[file_.world.count()] = parseTableText(name);
    run.readRow(fields, body.type == 0, line.number,
                [&](auto text, auto name) { return number(line, text, name); });
    file_.world.bodies.push_back(body);
  }

  double number(const TableLine& line, std::string_view field, std::string_view what) {
    const std::optional<double> value = parseTableNumber(field);
    if (!value || !std::isfinite(*value)) {
      failAt(line, fmt::format("{} is '{:.40}', which is not a finite number{}", what, field,
                               field == "..." ? "; the table was printed only in part" : ""));
    }
    marks_.see(field, line.number);
    return *value;
  }

  const ReadHints& hints_;
  TableOutline outline_;
  TableColumns columns_;
  std::optional<std::size_t> placeOfName_;
  std::optional<std::size_t> placeOfRadius_;
  bool radiiAreSound_ = true;
  DecimalMarks marks_;
  InputFile file_{.format = "table"};
};

}  // namespace

InputFile parseTable(std::string_view text, const ReadHints& hints) {
  return TableReader(text, hints).read();
}

}  // namespace lockstep
