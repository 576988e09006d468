#include "app/io/table_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/io/table_proposal.hpp"

namespace lockstep {

void RowFitter::requireFit(const TableLine& line, const TableFields& fields) {
  const Layout& layout = columns_.layout;
  if (standsUnderOtherNames(line, fields)) {
    failAt(line,
           "by their places its numbers are in other columns than by their order; align every "
           "row under the header, or put names in quotes and NA in blank cells");
  }
  if (fields.size() == layout.width()) return;
  const bool isLong = fields.size() > layout.width();
  if (!isLong &&
      (columns_.header ? mayEndAfter(fields) : outline_.countCells(line) >= layout.width()))
    return;
  std::string cause =
      fmt::format("it has {} columns, where the table has {}", fields.size(), layout.width());
  if (isLong && outline_.separator == ',')
    cause += "; a comma in a name, or one that marks decimals or thousands, needs quotes";
  if (isLong && outline_.separator == ' ') cause += "; a name with spaces needs quotes";
  if (!isLong && outline_.separator == ' ')
    cause += "; a blank cell needs a word such as NA, or every row aligned under the header";
  if (isLong && line.number == outline_.rows.front().number) {
    std::vector<Column> columns = layout.columns;
    columns.resize(fields.size());
    cause += ". Where the header leaves out the last, " + proposeColumns(outline_, columns);
    if (fields.size() == layout.width() + 1) {
      std::rotate(columns.begin(), columns.end() - 1, columns.end());
      if (parseTableInteger(fields[0]) && !layout.placeOf("id")) columns[0].name = "id";
      cause += " but where it leaves out the first, " + proposeColumns(outline_, columns);
    }
  }
  failAt(line, cause);
}

// Only if that cannot shift a number: the last word is none, or what follows stands under its
// header.
void RowFitter::joinWords(const TableLine& line, TableFields& fields) const {
  const Layout& layout = columns_.layout;
  if (outline_.separator != ' ' || !columns_.header || fields.size() <= layout.width()) return;
  const auto isWord = [](std::string_view field) { return !parseTableNumber(field); };
  const std::size_t first =
      layout.placeOf("name").value_or(std::ranges::find_if(fields, isWord) - fields.begin());
  if (first >= layout.width() || dimensionOfColumn(layout.columns[first].name)) return;
  // The extra field may as well be a label before the row.
  if (first > 0 && isWord(fields[0]) && !isWord(fields[first])) return;
  const std::size_t last = first + fields.size() - layout.width();
  const auto rest = std::span(fields).subspan(last + 1);
  // Otherwise the words may as well be those of a further column of text.
  const bool endsPlainly = isWord(fields[last]) && std::ranges::none_of(rest, isWord);
  if (rest.empty() ? !isWord(fields[first]) && !isWord(fields[last])
                   : !endsPlainly && !standUnderHeader(line, rest))
    return;
  fields[first] = {fields[first].data(), fields[last].data() + fields[last].size()};
  fields.erase(fields.begin() + first + 1, fields.begin() + last + 1);
}

bool RowFitter::standUnderHeader(const TableLine& line,
                                 std::span<const std::string_view> lastFields) const {
  const std::string_view header = columns_.header.value_or(line).text;
  const TableFields names = splitFields(header, header.starts_with('|') ? '|' : ' ');
  const auto overlap = [&](std::string_view field, std::string_view name) {
    const std::ptrdiff_t offset = (field.data() - line.text.data()) - (name.data() - header.data());
    return offset < std::ssize(name) && -offset < std::ssize(field);
  };
  return names.size() >= lastFields.size() &&
         std::ranges::equal(lastFields, std::span(names).last(lastFields.size()), overlap);
}

// In a table that is aligned only in part, a blank cell may make up for a name of two words.
bool RowFitter::standsUnderOtherNames(const TableLine& line, const TableFields& fields) {
  if (outline_.separator != ' ' || !columns_.header) return false;
  const TableLine& header = *columns_.header;
  if (headerWords_.empty()) headerWords_ = splitFields(header.text, ' ');
  const Layout& layout = columns_.layout;
  if (headerWords_.size() != layout.width() || line.text.find("  ") == std::string_view::npos)
    return false;
  const auto standsUnder = [&](std::size_t at, std::size_t name) {
    if (at >= fields.size()) return false;
    const std::ptrdiff_t offset = (fields[at].data() - line.text.data()) -
                                  std::ssize(header.marker) -
                                  (headerWords_[name].data() - header.text.data());
    return offset == 0 || offset + std::ssize(fields[at]) == std::ssize(headerWords_[name]);
  };
  const std::size_t mass = layout.place[0].value_or(0);
  std::size_t under = 0;
  while (under < fields.size() && !standsUnder(under, mass)) ++under;
  if (under == mass ||
      std::ranges::all_of(fields, [](auto field) { return parseTableNumber(field).has_value(); }))
    return false;
  return std::all_of(layout.place.begin(), layout.place.begin() + idColumn, [&](auto place) {
    return !place || (*place + under >= mass && standsUnder(*place + under - mass, *place));
  });
}

// Spaces do not show which field is empty, so there only text may be missing, and only at the end.
bool RowFitter::mayEndAfter(const TableFields& fields) {
  if (outline_.separator != ' ') return true;
  if (widestRow_.empty()) {
    for (const TableLine& row : outline_.rows) {
      TableFields other = outline_.fieldsOf(row);
      joinWords(row, other);
      if (other.size() > widestRow_.size()) widestRow_ = std::move(other);
    }
  }
  const std::size_t count = fields.size();
  for (std::size_t at = 0; at < std::min(count, widestRow_.size()); ++at) {
    const bool isRead = isKnownColumn(columns_.layout.columns[at].name);
    if (!isRead && parseTableNumber(widestRow_[at]) && !parseTableNumber(fields[at]) &&
        !isMissingValue(fields[at]))
      return false;
  }
  return count >= widestRow_.size() || !parseTableNumber(widestRow_[count]) ||
         columns_.layout.columns[count].name == "name";
}

}  // namespace lockstep
