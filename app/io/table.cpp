// A table of bodies: perhaps titles, a count and a header, then a row for each body.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <span>

#include "app/io/input_file.hpp"
#include "app/io/table_text.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

using Fields = std::vector<std::string_view>;

constexpr std::array separators{';', ',', '\t', '|', ' '};
constexpr std::array<std::string_view, 8> columnNames{"mass", "x",  "y",  "z",
                                                      "vx",   "vy", "vz", "id"};
constexpr std::size_t firstVelocity = 4;
constexpr std::size_t idColumn = 7;

// For each of columnNames, its place in a row.
struct Layout {
  std::array<std::optional<std::size_t>, columnNames.size()> place;
  std::size_t width = 0;
  bool hasRadius = false;
  std::string_view repeatedName;
};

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

// Mostly numbers, so that a row with one slip in it is reported and not skipped as a title.
bool looksLikeRow(const TableLine& line) {
  Fields fields = splitFields(line.text, likeliestSeparator(line.text));
  std::erase(fields, "");
  const std::size_t numbers = countNumbers(fields);
  return numbers >= 4 && 4 * numbers >= 3 * fields.size();
}

// In lower case, without what stands in brackets, such as units, or before a colon.
std::string plainHeader(std::string_view line) {
  std::string plain;
  int depth = 0;
  for (const char letter : line) {
    const bool opens = letter == '(' || letter == '[';
    const bool closes = letter == ')' || letter == ']';
    depth += (opens ? 1 : 0) - (closes ? 1 : 0);
    if (depth > 0 || closes || letter == '_') continue;
    if (letter == ':') {
      plain.clear();
    } else {
      plain += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
  }
  return plain;
}

std::string canonicalName(std::string_view field) {
  std::string name(field);
  std::erase(name, ' ');
  if (name == "m") return "mass";
  for (const char axis : {'x', 'y', 'z'}) {
    for (const std::string stem : {"pos", "position", "r"}) {
      if (name == stem + axis || name == axis + stem) return {axis};
    }
    for (const std::string stem : {"vel", "velocity"}) {
      if (name == stem + axis || name == axis + stem) return {'v', axis};
    }
  }
  return name;
}

// The line's reading as a header, with the separator that finds the most known names.
Layout readHeader(const TableLine& line) {
  const std::string plain = plainHeader(line.text);
  const auto known = [](const Layout& layout) {
    return layout.place.size() - std::count(layout.place.begin(), layout.place.end(), std::nullopt);
  };
  Layout best;
  for (const char separator : separators) {
    Layout layout;
    for (const std::string_view field : splitFields(plain, separator)) {
      const std::string name = canonicalName(field);
      const auto* const column = std::find(columnNames.begin(), columnNames.end(), name);
      if (column != columnNames.end()) {
        std::optional<std::size_t>& place = layout.place.at(column - columnNames.begin());
        if (place) layout.repeatedName = *column;
        place = layout.width;
      }
      layout.hasRadius = layout.hasRadius || name == "radius";
      ++layout.width;
    }
    if (known(layout) > known(best)) best = layout;
  }
  return best;
}

bool namesMassAndPosition(const Layout& layout) {
  return std::all_of(layout.place.begin(), layout.place.begin() + firstVelocity,
                     [](auto place) { return place.has_value(); });
}

class TableReader {
 public:
  explicit TableReader(std::string_view text) : lines_(splitLines(text)) {}

  InputFile read() {
    const auto firstRow = findFirstRow();
    const std::span<const TableLine> preamble(lines_.begin(), firstRow);
    if (firstRow != lines_.end()) separator_ = likeliestSeparator(firstRow->text);
    const Fields sample =
        firstRow != lines_.end() ? splitFields(firstRow->text, separator_) : Fields{};

    readPreamble(preamble, sample);
    if (header_ == nullptr) {
      if (sample.empty())
        throw InputError(
            "it holds no rows of numbers; a table has mass x y z vx vy vz on each line");
      assumeColumns(*firstRow, sample);
    }
    for (auto line = header_ != nullptr ? lines_.begin() + (header_ - lines_.data()) + 1 : firstRow;
         line != lines_.end(); ++line) {
      if (!line->isComment && !isSkipped(*line, line < firstRow)) readRow(*line);
    }

    marks_.requireUnambiguous(separator_);
    if (announced_ && *announced_ != file_.world.count()) {
      throw InputError(
          fmt::format("it announces {} bodies but holds {}", *announced_, file_.world.count()));
    }
    return std::move(file_);
  }

 private:
  // Under a header, a row may hold any amount of text beside its numbers.
  std::vector<TableLine>::iterator findFirstRow() {
    bool underHeader = false;
    return std::find_if(lines_.begin(), lines_.end(), [&](const TableLine& line) {
      if (line.isComment) return false;
      if (underHeader) return holdsNumber(line);
      underHeader = namesMassAndPosition(readHeader(line));
      return !underHeader && looksLikeRow(line);
    });
  }

  void readPreamble(std::span<const TableLine> preamble, const Fields& sample) {
    const TableLine* unreadHeader = nullptr;
    for (const TableLine& line : preamble) {
      const Layout layout = readHeader(line);
      const bool fits = sample.empty() || layout.width == sample.size();
      if (namesMassAndPosition(layout) && (fits || !line.isComment)) {
        // A real header wins over a comment.
        if (header_ == nullptr || header_->isComment || !line.isComment) {
          header_ = &line;
          layout_ = layout;
        }
      } else if (!line.isComment && !readCount(line) &&
                 splitFields(line.text, separator_).size() == sample.size()) {
        unreadHeader = &line;
      }
    }
    if (header_ == nullptr && unreadHeader != nullptr) {
      fail(*unreadHeader,
           "this looks like a header, but does not name the columns mass, x, y and z");
    }
    if (header_ != nullptr) checkHeader();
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

  void checkHeader() {
    if (!layout_.repeatedName.empty())
      fail(*header_, fmt::format("two columns are named {}", layout_.repeatedName));
    const auto velocities = std::count_if(&layout_.place[firstVelocity], &layout_.place[idColumn],
                                          [](auto place) { return place.has_value(); });
    if (velocities == 0)
      file_.warnings.emplace_back("it has no columns vx, vy and vz, so the bodies start at rest");
    if (velocities == 1 || velocities == 2)
      fail(*header_, "it names only some of the columns vx, vy and vz");
    if (layout_.hasRadius)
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
    for (std::size_t column = 0; column < idColumn; ++column)
      layout_.place.at(column) = margin + column;
    layout_.width = row.size();
  }

  // Empty rows, the count, the header again where files were joined, and units or a rule under it.
  [[nodiscard]] bool isSkipped(const TableLine& line, bool aboveFirstRow) const {
    if (line.text.find_first_not_of(" \t,;|\"") == std::string_view::npos || &line == countLine_)
      return true;
    if (header_ != nullptr && line.text == header_->text) return true;
    return aboveFirstRow && !holdsNumber(line);
  }

  void readRow(const TableLine& line) {
    const Fields fields = splitFields(line.text, separator_);
    const std::size_t needed = **std::max_element(layout_.place.begin(), layout_.place.end()) + 1;
    // Under a header, the last columns may be notes that not every row has.
    if (fields.size() > layout_.width ||
        fields.size() < (header_ != nullptr ? needed : layout_.width)) {
      fail(line,
           fmt::format("it has {} columns, where the table has {}", fields.size(), layout_.width));
    }
    const auto value = [&](std::size_t column) {
      const std::optional<std::size_t> place = layout_.place.at(column);
      return place ? number(line, fields[*place], columnNames.at(column)) : 0.0;
    };
    if (value(0) < 0) fail(line, "the mass is negative");
    if (file_.world.count() == maxBodies)
      fail(line, fmt::format("the limit is {} bodies", maxBodies));
    file_.world.add({.mass = value(0),
                     .position = {value(1), value(2), value(3)},
                     .velocity = {value(4), value(5), value(6)}});

    // An id that is a name leaves the body its row's number.
    if (const auto place = layout_.place[idColumn]) {
      const std::string_view id = fields[*place];
      std::from_chars(id.data(), id.data() + id.size(), file_.world.bodies.back().id);
    }
  }

  double number(const TableLine& line, std::string_view field, std::string_view what) {
    const std::optional<double> value = parseTableNumber(field);
    if (!value || !std::isfinite(*value))
      fail(line, fmt::format("{} is '{:.40}', which is not a finite number", what, field));
    marks_.see(field, line.number);
    return *value;
  }

  std::vector<TableLine> lines_;
  char separator_ = ' ';
  const TableLine* header_ = nullptr;
  const TableLine* countLine_ = nullptr;
  std::optional<double> announced_;
  Layout layout_;
  DecimalMarks marks_;
  InputFile file_{.format = "table"};
};

}  // namespace

InputFile parseTable(std::string_view text) { return TableReader(text).read(); }

}  // namespace lockstep
