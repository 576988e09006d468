#include "engine/io/table/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/file/files.hpp"
#include "engine/io/table/proposal.hpp"
#include "engine/io/table/summary.hpp"
#include "engine/io/table/units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// Properties that distinguish a column of labels from one of masses. A flag is true only if it
// holds for every row.
struct ColumnTraits {
  std::size_t rows = 0;
  std::size_t fewestFields = SIZE_MAX;
  bool text = true;
  bool whole = true;
  bool negative = true;
  bool positive = true;
  bool distinct = false;  // distinct integers
  bool countsRows = true;
  bool zero = true;
};

ColumnTraits traitsOf(const TableOutline& outline, std::size_t place) {
  ColumnTraits is;
  std::vector<std::int64_t> values;
  for (const TableLine& line : outline.rows) {
    const TableFields fields = splitCells(line.text, outline.separator);
    if (hasLabelOfSummary(fields)) continue;
    const std::string_view field = place < fields.size() ? fields[place] : "";
    const std::optional<std::int64_t> value = parseTableInteger(field);
    is.text = is.text && isText(field);
    is.whole = is.whole && value;
    is.positive = is.positive && parseTableNumber(field) > 0;
    is.negative = is.negative && value && *value < 0 && field.starts_with('-');
    is.zero = is.zero && value == 0;
    if (is.whole) values.push_back(value.value_or(0));
    is.countsRows = is.countsRows && is.whole && (values[0] == 0 || values[0] == 1) &&
                    values.back() == values[0] + std::ssize(values) - 1;
    is.fewestFields = std::min(is.fewestFields, fields.size());
    ++is.rows;
    if (!is.text && !is.whole && !is.positive) break;
  }
  std::ranges::sort(values);
  is.distinct = is.whole && std::ranges::adjacent_find(values) == values.end();
  return is;
}

std::vector<Column> withLabelsFirst(std::vector<Column> columns, bool areNames) {
  const bool hasNames = std::ranges::count(columns, "name", &Column::name) > 0;
  columns.insert(columns.begin(), {.name = areNames && !hasNames ? "name" : ""});
  return columns;
}

class ColumnChooser {
 public:
  ColumnChooser(const TableOutline& outline, std::string_view given)
      : outline_(outline), given_(given) {
    if (outline.rows.empty()) return;
    sample_ = outline.fieldsOf(outline.rows.front());
    cells_ = outline.countCells(outline.rows.front());
    for (auto row = outline.rows.begin(); row != outline.rows.end() && sample_.size() < cells_;
         ++row)
      sample_.resize(std::clamp(outline.fieldsOf(*row).size(), sample_.size(), cells_));
  }

  TableColumns choose() {
    findHeader();
    if (sample_.empty() && !layout_.namesMassAndPosition())
      throw InputError(
          "it holds no rows of numbers, four or more to a line; a table has mass x y z vx vy vz on "
          "each line");
    if (!given_.empty()) {
      takeGivenColumns();
    } else if (!layout_.namesMassAndPosition() && !takeListedColumns()) {
      requireFewWords();
      requireNoOtherHeader();
      assumeUsualOrder();
    }
    checkNames(header_ ? *header_ : outline_.rows.front());
    return {layout_, header_, !given_.empty()};
  }

 private:
  // A column at the end may be empty in every row.
  [[nodiscard]] bool fitsRows(const Layout& layout) const {
    return sample_.size() <= layout.width() && layout.width() <= cells_;
  }

  // The header uses the rows' separator, unless it was typed with spaces or padded with tabs.
  [[nodiscard]] Layout splitHeader(const TableLine& line) const {
    if (outline_.separator != ' ') {
      Layout layout = layoutAt(line.text, outline_.separator);
      const bool isLoose = line.isComment() || line.text.find("\t\t") != std::string_view::npos;
      if (fitsRows(layout) || (!isLoose && layout.namesMassAndPosition())) return layout;
    }
    return readHeader(line, sample_.size());
  }

  // Takes the last line that qualifies as a header, and prefers an uncommented line to a comment.
  void findHeader() {
    for (const bool inComment : {false, true}) {
      for (auto line = outline_.above.rbegin(); line != outline_.above.rend(); ++line) {
        if (line->isComment() != inComment || (inComment && !mayNameColumns(*line))) continue;
        const Layout layout = linedUp(*line);
        const bool fits = sample_.empty() || fitsRows(layout);
        if (layout.namesMassAndPosition() ? fits || !inComment
                                          : fits && !inComment && isNumberingOfColumns(*line)) {
          header_ = *line;
          layout_ = layout;
          return;
        }
        if (inComment && sample_.empty()) return;
      }
    }
  }

  // Reads comments that describe one column each, as in "# 1 mass" or "# column 2: x position".
  bool takeListedColumns() {
    std::string names;
    std::size_t count = 0;
    std::size_t first = 1;
    const TableLine* start = nullptr;
    for (const TableLine& line : outline_.above) {
      if (!line.isComment() || count == sample_.size()) continue;
      std::string text(line.text.substr(0, 100));
      std::ranges::replace_if(
          text,
          [](char letter) {
            return std::string_view(":.()=-,").find(letter) != std::string_view::npos;
          },
          ' ');
      TableFields words = splitFields(text, ' ');
      if (!words.empty() && lowerCase(words[0]).starts_with("col")) words.erase(words.begin());
      if (count == 0 && !words.empty()) first = words[0] == "0" ? 0 : 1;
      if (words.size() < 2 || words[0] != std::to_string(first + count) || !isText(words[1]))
        continue;
      if (count++ == 0) start = &line;
      names.append(words[1].substr(0, words[1].find('['))).append(" ");
    }
    if (start == nullptr || count != sample_.size()) return false;
    layout_ = readHeader({0, names}, count);
    if (layout_.width() == count && layout_.namesMassAndPosition()) return true;
    refuse(*start, "this starts a list of the columns, which lacks mass, x, y or z",
           layout_.columns);
  }

  // Lines a header up with the rows. R and pandas write a label before each row, and leave that
  // column out of the header.
  Layout linedUp(const TableLine& line) {
    Layout layout = splitHeader(line);
    const bool isNumbering = isNumberingOfColumns(line);
    if (isNumbering) layout = numberedLayout(line);
    if (layout.namesMassAndPosition() && layout.columns.front().label.empty() && !sample_.empty() &&
        !layout.placeOf("name") && firstColumn().text)
      layout.columns.front().name = "name";
    if (layout.width() == 0 || layout.width() >= cells_ ||
        (line.isComment() && !layout.namesMassAndPosition()))
      return layout;
    const ColumnTraits& is = firstColumn();
    const std::string& firstName = layout.columns.front().name;
    const bool firstIsNumber = isNumbering || dimensionOfColumn(firstName);
    const bool counts = is.countsRows && is.rows > 1 && firstName != "id";
    const bool setApart = (firstIsNumber && is.text) || (is.distinct && leavesRoomForLabels(line));
    if (is.fewestFields <= layout.width()) return layout;
    if (layout.width() >= sample_.size()) {
      // Each row ends in a separator, which may or may not mean an empty last column.
      if (layout.width() + 1 != cells_ || layout.columns.front().label.empty() ||
          !layout.namesMassAndPosition() || dimensionOfColumn(layout.columns.back().name))
        return layout;
      if (!setApart && counts && given_.empty()) {
        failAt(line,
               "every row ends in a separator and has a field more than this header, so the "
               "first column could be row labels; name that column, or delete those separators");
      }
      if (!setApart) return layout;
    }
    if (!setApart && !(counts && (firstIsNumber || isText(sample_[1])))) return layout;
    return layoutOf(withLabelsFirst(std::move(layout.columns), is.text));
  }

  // The layout for a header that only numbers the columns. They get labels but no names.
  [[nodiscard]] Layout numberedLayout(const TableLine& line) const {
    std::vector<Column> columns;
    // IPAC tables have bars only in the header.
    const char separator = line.text.starts_with('|') ? '|' : outline_.separator;
    for (const std::string_view field : splitFields(line.text, separator))
      columns.push_back({.label = std::string(field)});
    return layoutOf(std::move(columns));
  }

  // Signs that the first column holds row labels: the header starts to its right or with a separate
  // #, or only that column is quoted.
  [[nodiscard]] bool leavesRoomForLabels(const TableLine& header) const {
    if (header.isComment()) return header.marker == "#\t";
    const std::string_view row = outline_.rows.front().text;
    const std::size_t labelEnd = sample_[0].data() + sample_[0].size() - row.data();
    return header.text.find_first_not_of(' ') >= labelEnd ||
           (row.starts_with('"') && std::ranges::count(row, '"') < std::ssize(sample_));
  }

  const ColumnTraits& firstColumn() {
    if (!firstColumn_) firstColumn_ = traitsOf(outline_, 0);
    return *firstColumn_;
  }

  // Rejects prose, which may contain a few numbers too.
  void requireFewWords() const {
    if (outline_.separator != ' ' ||
        2 * std::ranges::count_if(sample_, isText) <= std::ssize(sample_))
      return;
    failAt(outline_.rows.front(),
           "it is mostly words, and no header says which are a body's mass, x, y and z; if this is "
           "a table, name its columns with --columns");
  }

  // Rejects a header that was not understood, since it may mean another column order than the
  // default.
  void requireNoOtherHeader() {
    for (auto line = outline_.above.rbegin(); line != outline_.above.rend(); ++line) {
      if (header_ && line->number <= header_->number) return;
      if (line->isComment() ? !mayNameColumns(*line) : isRule(*line) || isRowOfUnits(*line))
        continue;
      const Layout layout = linedUp(*line);
      // Skip lines such as IPAC's data types, under a header that only numbers the columns.
      if (header_ && !layout.place[1]) continue;
      const bool fits = fitsRows(layout);
      if (line->isComment() ? !layout.contradictsUsualOrder(sample_.size())
                            : !fits && outline_.fieldsOf(*line).size() != sample_.size() &&
                                  !layout.contradictsUsualOrder(sample_.size()))
        continue;
      const std::string cause = fmt::format(
          "this looks like a header, but does not give one name to each of the {} "
          "columns, with mass, x, y and z among them",
          sample_.size());
      if (fits) refuse(*line, cause, layout.columns);
      // Suggest no list here, because any guess might contradict the header.
      failAt(*line, cause + "; name them with --columns, in the order of the file");
    }
  }

  void assumeUsualOrder() {
    const TableLine& row = outline_.rows.front();
    std::vector<Column> columns(sample_.size());
    for (std::size_t at = 0; header_ && at < std::min(columns.size(), layout_.width()); ++at)
      columns[at].label = layout_.columns[at].label;
    std::size_t start = 0;
    while (start + 1 < sample_.size() && sample_[start].empty()) ++start;
    if (header_ && start == 0 && layout_.columns.front().label.empty()) {
      if (isText(sample_[start++])) columns[0].name = "name";
    } else if (sample_.size() - start > idColumn) {
      const ColumnTraits is = traitsOf(outline_, start);
      if (is.text) columns[start].name = "name";
      // NBabel writes an id of -1 for each body, which cannot be a mass.
      if (is.text || (is.negative && sample_.size() - start == idColumn + 1)) ++start;
    }
    if (sample_.size() - start < idColumn) {
      refuse(row,
             fmt::format("it has {} columns, but a table with no header is mass x y z vx vy vz",
                         sample_.size() - start),
             columns);
    }
    if (const std::optional<std::size_t> ids = placeOfIds(start)) {
      columns[*ids].name = "id";
      refuse(row,
             fmt::format("its columns have no names, and column {} has only whole numbers, which "
                         "could be ids or {}",
                         *ids + 1, ids == start ? "masses" : "positions"),
             columns);
    }
    for (std::size_t column = 0; column < idColumn; ++column)
      columns[start + column].name = columnNames.at(column);
    layout_ = layoutOf(std::move(columns));
  }

  // The index of a column that looks like ids, where the default order expects the mass or x.
  [[nodiscard]] std::optional<std::size_t> placeOfIds(std::size_t start) const {
    // A few masses may well be 1, 2, 3, as in the Pleiades problem.
    constexpr std::size_t manyRows = 10;
    const auto countsMany = [&](std::size_t place) {
      if (!parseTableInteger(sample_[place])) return false;
      const ColumnTraits is = traitsOf(outline_, place);
      return is.countsRows && is.rows >= manyRows;
    };
    if (countsMany(start)) return start;
    const std::size_t further = start + idColumn;
    const bool hasFurtherNumber =
        sample_.size() > further &&
        (parseTableNumber(sample_[further]) || columnsOfNumbers(outline_, further + 1).back());
    if (!hasFurtherNumber) return std::nullopt;
    if (parseTableInteger(sample_[start])) {
      const ColumnTraits is = traitsOf(outline_, start);
      if (is.distinct || is.zero || (is.whole && traitsOf(outline_, start + 1).positive))
        return start;
    }
    return countsMany(start + 1) ? std::optional(start + 1) : std::nullopt;
  }

  // Applies --columns. The file's own header may still supply the units, by position.
  void takeGivenColumns() {
    const bool isFound = header_.has_value();
    for (auto line = outline_.above.rbegin(); !isFound && line != outline_.above.rend(); ++line) {
      // If two adjacent lines fit, the upper one is the header, because the lower one could be a
      // body.
      if (header_ && line->number + 1 < header_->number) break;
      if (line->isComment() || isRule(*line) || isRowOfUnits(*line)) continue;
      const Layout layout = linedUp(*line);
      if (!fitsRows(layout)) continue;
      header_ = *line;
      layout_ = layout;
    }
    const Layout own = layout_;
    layout_ = parseColumns(given_);
    const std::size_t width = std::max(own.width(), sample_.size());
    if (layout_.columns.back().name == "...") {
      layout_.columns.pop_back();
      layout_.columns.resize(std::max(width, layout_.width()), {.name = "-"});
    }
    // Like the header, the user's list may omit the column of row labels.
    if (layout_.width() + 1 == own.width() && own.columns.front().label.empty())
      layout_ = layoutOf(withLabelsFirst(layout_.columns, own.columns.front().name == "name"));
    const bool fitsHeader = layout_.width() == own.width();
    if (layout_.width() != width && !fitsHeader && (header_ || !fitsRows(layout_))) {
      throw InputError(fmt::format("it has {} columns, but --columns names {}; - skips one", width,
                                   layout_.width()));
    }
    // A header of another width can be matched only by its names.
    for (std::size_t at = 0; at < layout_.width(); ++at) {
      Column& column = layout_.columns[at];
      const std::optional<std::size_t> source = fitsHeader ? at : own.placeOf(column.name);
      if (!source) continue;
      column.label = own.columns[*source].label;
      if (column.unit.empty()) column.unit = own.columns[*source].unit;
    }
  }

  void checkNames(const TableLine& header) const {
    if (!layout_.repeatedName.empty())
      refuse(header, fmt::format("two columns are named {}", layout_.repeatedName),
             layout_.columns);
    const auto velocities = std::count_if(&layout_.place[firstVelocity], &layout_.place[idColumn],
                                          [](auto place) { return place.has_value(); });
    if (velocities == 1 || velocities == 2)
      refuse(header, "it names only some of the columns vx, vy and vz", layout_.columns);
    if (velocities > 0 || !given_.empty()) return;
    for (const Column& column : layout_.columns) {
      if (!column.name.starts_with("vx") && !column.name.starts_with("vel") && column.name != "v1")
        continue;
      refuse(header,
             fmt::format("'{:.40}' looks like a velocity, but is not vx with a unit that Lockstep "
                         "knows",
                         column.label),
             layout_.columns);
    }
    const auto isUnknown = [](const Column& column) {
      return !column.label.empty() && column.name != "index" && !isKnownColumn(column.name);
    };
    if (std::ranges::count_if(layout_.columns, isUnknown) < 3) return;
    const std::vector<bool> hasNumbers = columnsOfNumbers(outline_, layout_.width());
    std::vector<std::string_view> unknown;
    for (std::size_t at = 0; at < layout_.width(); ++at) {
      if (hasNumbers[at] && isUnknown(layout_.columns[at]))
        unknown.emplace_back(layout_.columns[at].label);
    }
    if (unknown.size() < 3) return;
    refuse(header,
           fmt::format(
               "it has no vx, vy and vz, but '{:.20}', '{:.20}' and '{:.20}' could be velocities",
               unknown[0], unknown[1], unknown[2]),
           layout_.columns);
  }

  [[noreturn]] void refuse(const TableLine& line, std::string_view cause,
                           const std::vector<Column>& known) const {
    failAt(line, fmt::format("{}; {}", cause, proposeColumns(outline_, known)));
  }

  const TableOutline& outline_;
  std::string_view given_;
  TableFields sample_;     // the first row, padded to the last column that any row fills
  std::size_t cells_ = 0;  // the first row's cell count, including empty cells at the end
  std::optional<ColumnTraits> firstColumn_;
  std::optional<TableLine> header_;
  Layout layout_;
};

}  // namespace

TableColumns chooseColumns(const TableOutline& outline, std::string_view given) {
  return ColumnChooser(outline, given).choose();
}

}  // namespace lockstep
