// A table of bodies: perhaps titles, a count and a header, then a row for each body.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "app/io/files.hpp"
#include "app/io/gadget.hpp"
#include "app/io/input_file.hpp"
#include "app/io/table_units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

using Fields = std::vector<std::string_view>;

[[noreturn]] void fail(const TableLine& line, std::string_view cause) {
  throw InputError(fmt::format("line {}: {}", line.number, cause));
}

std::size_t countNumbers(const Fields& fields) {
  return std::count_if(fields.begin(), fields.end(),
                       [](auto field) { return parseTableNumber(field).has_value(); });
}

char likeliestSeparator(std::string_view line) {
  return *std::max_element(separators.begin(), separators.end(), [&](char a, char b) {
    const Fields first = splitFields(line, a);
    const Fields second = splitFields(line, b);
    return countNumbers(first) < countNumbers(second);
  });
}

bool holdsNumber(const TableLine& line) {
  return countNumbers(splitFields(line.text, likeliestSeparator(line.text))) > 0;
}

// Mostly numbers, or led by them, so that a row with one slip in it is reported and not skipped as
// a title.
bool looksLikeRow(const TableLine& line) {
  Fields fields = splitFields(line.text, likeliestSeparator(line.text));
  std::erase(fields, "");
  const std::size_t numbers = countNumbers(fields);
  return numbers >= 4 && (4 * numbers >= 3 * fields.size() || parseTableNumber(fields.front()));
}

// A spreadsheet's sums, which would otherwise become one more body.
bool isRowOfTotals(const Fields& fields) {
  const auto label = std::ranges::find_if(fields, [](auto field) { return !field.empty(); });
  if (label == fields.end()) return false;
  std::string word = lowerCase(*label);
  if (word.ends_with(':')) word.pop_back();
  return word == "total" || word == "totals" || word == "grand total" || word == "sum";
}

class TableReader {
 public:
  TableReader(std::string_view text, const ReadHints& hints)
      : lines_(splitLines(text)), hints_(hints) {}

  InputFile read() {
    const auto firstRow = findFirstRow();
    const std::span<const TableLine> preamble(lines_.begin(), firstRow);
    if (firstRow != lines_.end()) separator_ = likeliestSeparator(firstRow->text);
    const Fields sample =
        firstRow != lines_.end() ? splitFields(firstRow->text, separator_) : Fields{};

    readPreamble(preamble, sample);
    if (header_ == nullptr && sample.empty())
      throw InputError("it holds no rows of numbers; a table has mass x y z vx vy vz on each line");
    if (header_ == nullptr && hints_.columns.empty()) assumeColumns(*firstRow, sample);
    if (!hints_.columns.empty()) takeGivenColumns(preamble, sample);
    std::vector<TableLine> remarks(preamble.begin(), preamble.end());
    std::erase_if(remarks, [&](const TableLine& line) {
      // Rows that were commented out may be many, and state no units.
      return (header_ != nullptr && line.text == header_->text) ||
             line.text.find_first_not_of("0123456789+-.eE \t,;|") == std::string_view::npos;
    });
    remarks = findColumnUnits(remarks, layout_);
    checkColumns(header_ != nullptr ? *header_ : *firstRow);
    RunColumns run(layout_);
    placeOfName_ = layout_.placeOf("name");
    dropRowOfTotals(firstRow);
    file_.world.bodies.reserve(std::min<std::size_t>(lines_.size(), maxBodies));
    for (auto line = header_ != nullptr ? lines_.begin() + (header_ - lines_.data()) + 1 : firstRow;
         line != lines_.end(); ++line) {
      if (!line->isComment && !isSkipped(*line, line < firstRow)) readRow(*line, run);
    }

    marks_.requireUnambiguous(separator_);
    warnOfRowsInComments();
    if (file_.world.count() == 0) file_.warnings.emplace_back("it holds no bodies");
    if (announced_ && *announced_ != file_.world.count()) {
      throw InputError(
          fmt::format("it announces {} bodies but holds {}", *announced_, file_.world.count()));
    }
    run.moveInto(file_);
    settleTableUnits(file_, layout_, run, remarks, hints_);
    return std::move(file_);
  }

 private:
  // Under a header, a row may hold any amount of text beside its numbers.
  std::vector<TableLine>::iterator findFirstRow() {
    bool underHeader = false;
    return std::find_if(lines_.begin(), lines_.end(), [&](const TableLine& line) {
      if (line.isComment) return false;
      if (underHeader) return holdsNumber(line) && !isRowOfUnits(line);
      underHeader = readHeader(line, 0).namesMassAndPosition();
      return !underHeader && looksLikeRow(line);
    });
  }

  void readPreamble(std::span<const TableLine> preamble, const Fields& sample) {
    const TableLine* unreadHeader = nullptr;
    for (const TableLine& line : preamble) {
      const Layout layout = readHeader(line, sample.size());
      const bool fits = sample.empty() || layout.width() == sample.size();
      if (layout.namesMassAndPosition() && (fits || !line.isComment)) {
        // A real header wins over a comment.
        if (header_ == nullptr || header_->isComment || !line.isComment) {
          header_ = &line;
          layout_ = layout;
        }
      } else if (line.isComment ? layout.contradictsUsualOrder()
                                : !readCount(line) &&
                                      splitFields(line.text, separator_).size() == sample.size() &&
                                      !isRowOfUnits(line)) {
        unreadHeader = &line;
      }
    }
    if (header_ == nullptr && unreadHeader != nullptr && hints_.columns.empty()) {
      fail(*unreadHeader,
           fmt::format(
               "this looks like a header, but does not give one name to "
               "each of the {} columns, with mass, x, y and z among them; name them with --columns",
               sample.size()));
    }
  }

  // The file's own header may still give the units, by place.
  void takeGivenColumns(std::span<const TableLine> preamble, const Fields& sample) {
    for (auto line = preamble.rbegin(); header_ == nullptr && line != preamble.rend(); ++line) {
      const Layout layout = readHeader(*line, sample.size());
      if (line->isComment || layout.width() != sample.size() || isRowOfUnits(*line)) continue;
      header_ = &*line;
      layout_ = layout;
    }
    const Layout own = layout_;
    layout_ = parseColumns(hints_.columns);
    const std::size_t width = std::max(own.width(), sample.size());
    if (layout_.width() != width) {
      throw InputError(fmt::format("it has {} columns, but --columns names {}; - skips one", width,
                                   layout_.width()));
    }
    for (std::size_t at = 0; at < own.width(); ++at) {
      Column& column = layout_.columns[at];
      column.label = own.columns[at].label;
      if (column.unit.empty()) column.unit = own.columns[at].unit;
    }
  }

  // A line of "N" or "N time".
  bool readCount(const TableLine& line) {
    const Fields fields = splitFields(line.text, likeliestSeparator(line.text));
    if (fields.empty() || countNumbers(fields) != fields.size()) return false;
    if (announced_ || fields.size() > 2) {
      fail(line, fmt::format("it has {} numbers, but a row is mass x y z vx vy vz", fields.size()));
    }
    announced_ = parseTableNumber(fields.front());
    if (fields.size() == 2) file_.world.time = number(line, fields.back(), "the time");
    countLine_ = &line;
    return true;
  }

  void dropRowOfTotals(std::vector<TableLine>::iterator firstRow) {
    for (auto line = lines_.end(); line != firstRow && --line != firstRow;) {
      if (line->isComment || isSkipped(*line, false)) continue;
      if (!isRowOfTotals(splitFields(line->text, separator_))) return;
      file_.warnings.push_back(fmt::format("line {} is left out as a row of totals", line->number));
      line->text = {};
      return;
    }
  }

  // A body may have been left out on purpose, or its row may start with "#N/A".
  void warnOfRowsInComments() {
    const auto hidden = std::find_if(lines_.begin(), lines_.end(), [&](const TableLine& line) {
      return line.isComment && looksLikeRow(line) &&
             splitFields(line.text, separator_).size() == layout_.width();
    });
    if (hidden == lines_.end()) return;
    file_.warnings.push_back(
        fmt::format("line {} looks like a body, but is left out as a comment", hidden->number));
  }

  void checkColumns(const TableLine& header) {
    if (!layout_.repeatedName.empty())
      fail(header, fmt::format("two columns are named {}", layout_.repeatedName));
    const auto velocities = std::count_if(&layout_.place[firstVelocity], &layout_.place[idColumn],
                                          [](auto place) { return place.has_value(); });
    if (velocities == 1 || velocities == 2)
      fail(header, "it names only some of the columns vx, vy and vz");
    if (velocities == 0) {
      for (const Column& column : layout_.columns) {
        if (!column.name.starts_with("vx") && !column.name.starts_with("vel") &&
            column.name != "v1")
          continue;
        fail(header, fmt::format("'{:.40}' looks like a velocity, but is not vx with a unit that "
                                 "Lockstep knows; name the columns with --columns",
                                 column.label));
      }
      file_.warnings.emplace_back("it has no columns vx, vy and vz, so the bodies start at rest");
    }
    if (layout_.placeOf("radius") && !layout_.placeOf("shape"))
      file_.warnings.emplace_back("its radii are not used: a table's bodies are point masses");
  }

  void assumeColumns(const TableLine& line, const Fields& row) {
    const std::size_t margin =
        std::find_if(row.begin(), row.end(), [](auto field) { return !field.empty(); }) -
        row.begin();
    if (row.size() - margin < idColumn) {
      fail(line, fmt::format("it has {} columns, but a table with no header is mass x y z vx vy vz",
                             row.size() - margin));
    }
    layout_ = usualLayout(margin, row.size());
  }

  // Empty rows, the count, the header again where files were joined, and units or a rule under it.
  [[nodiscard]] bool isSkipped(const TableLine& line, bool aboveFirstRow) const {
    if (line.text.find_first_not_of(" \t,;|\"") == std::string_view::npos || &line == countLine_)
      return true;
    if (header_ != nullptr && line.text == header_->text) return true;
    return aboveFirstRow && (!holdsNumber(line) || isRowOfUnits(line));
  }

  void readRow(const TableLine& line, RunColumns& run) {
    const Fields fields = splitFields(line.text, separator_);
    // Under a header, the last columns may be notes that not every row has.
    if (fields.size() > layout_.width() ||
        (header_ == nullptr && fields.size() < layout_.width())) {
      fail(line, fmt::format("it has {} columns, where the table has {}", fields.size(),
                             layout_.width()));
    }
    const auto field = [&](std::size_t column) {
      const std::size_t place = layout_.place.at(column).value_or(fields.size());
      return place < fields.size() ? fields[place] : std::string_view();
    };
    const auto value = [&](std::size_t column) {
      const std::optional<std::size_t> place = layout_.place.at(column);
      if (place >= fields.size()) {
        fail(line, fmt::format("it has {} columns, where the table has {}, so {} is missing",
                               fields.size(), layout_.width(), columnNames.at(column)));
      }
      return place ? number(line, field(column), columnNames.at(column)) : 0.0;
    };
    Body body{.mass = value(0),
              .position = {value(1), value(2), value(3)},
              .velocity = {value(4), value(5), value(6)}};
    if (body.mass < 0) fail(line, "the mass is negative");
    if (!field(softeningColumn).empty()) {
      body.softening = value(softeningColumn);
      if (body.softening < 0) fail(line, "the softening is negative");
    }
    // A type that is a word, such as a spectral class, is the user's own note.
    if (const auto type = parseTableInteger(field(typeColumn));
        type && *type >= 0 && *type <= INT8_MAX) {
      body.type = static_cast<std::int8_t>(*type);
      body.component = componentOfType(body.type);
    }
    // An id that is a name leaves the body its row's number.
    body.id = parseTableInteger(field(idColumn)).value_or(file_.world.count());
    if (file_.world.count() == maxBodies)
      fail(line, fmt::format("the limit is {} bodies", maxBodies));
    if (const std::size_t place = placeOfName_.value_or(fields.size());
        place < fields.size() && !fields[place].empty())
      file_.world.names[file_.world.count()] = parseTableText(fields[place]);
    run.readRow(fields, body.type == 0, line.number,
                [&](auto text, auto name) { return number(line, text, name); });
    file_.world.bodies.push_back(body);
  }

  double number(const TableLine& line, std::string_view field, std::string_view what) {
    const std::optional<double> value = parseTableNumber(field);
    if (!value || !std::isfinite(*value))
      fail(line, fmt::format("{} is '{:.40}', which is not a finite number", what, field));
    marks_.see(field, line.number);
    return *value;
  }

  std::vector<TableLine> lines_;
  const ReadHints& hints_;
  char separator_ = ' ';
  const TableLine* header_ = nullptr;
  const TableLine* countLine_ = nullptr;
  std::optional<double> announced_;
  Layout layout_;
  std::optional<std::size_t> placeOfName_;
  DecimalMarks marks_;
  InputFile file_{.format = "table"};
};

}  // namespace

InputFile parseTable(std::string_view text, const ReadHints& hints) {
  return TableReader(text, hints).read();
}

}  // namespace lockstep
