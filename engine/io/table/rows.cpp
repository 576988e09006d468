#include "engine/io/table/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "engine/io/table/proposal.hpp"

namespace lockstep {
namespace {

// The number of digits, or 0 if the field has anything else. A leading plus is allowed, as in BD
// +20.
std::size_t countDigits(std::string_view field) {
  if (field.starts_with('+')) field.remove_prefix(1);
  return field.find_first_not_of("0123456789") == std::string_view::npos ? field.size() : 0;
}

}  // namespace

RowFitter::RowFitter(const TableOutline& outline, const TableColumns& columns,
                     std::vector<std::string>& warnings)
    : outline_(outline), columns_(columns), warnings_(warnings), headings_(columns.layout.width()) {
  std::string_view rest = columns.header ? columns.header->text : "";
  for (std::size_t at = 0; at < headings_.size(); ++at) {
    const Column& column = columns.layout.columns[at];
    const std::size_t start = rest.find(column.label);
    if (start == std::string_view::npos) break;
    std::size_t end = start + column.label.size();
    if (const std::size_t next = rest.find_first_not_of(' ', end);
        next < rest.size() && (rest[next] == '[' || rest[next] == '('))
      end = std::min(rest.find_first_of("])", next), rest.size() - 1) + 1;
    headings_[at] = rest.substr(start, end - start);
    rest.remove_prefix(end);
  }
}

void RowFitter::requireFit(const TableLine& line, const TableFields& fields) {
  const Layout& layout = columns_.layout;
  const bool isLong = fields.size() > layout.width();
  const bool isSpaced = outline_.separator == ' ';
  // With spaces as separators an empty field is invisible, so only trailing text may be missing.
  const bool mayEndEarly = [&] {
    if (fields.size() >= layout.width()) return false;
    if (!columns_.header) return outline_.countCells(line) >= layout.width();
    return !isSpaced || (!holdsNumbers(fields.size()) && signOfShift(line, fields).empty());
  }();
  if (mayEndEarly) return;
  if (fields.size() == layout.width()) return requireNoShift(line, fields);
  std::string cause =
      fmt::format("it has {} columns, where the table has {}", fields.size(), layout.width());
  if (isLong && outline_.separator == ',')
    cause += "; a comma in a name, or one that marks decimals or thousands, needs quotes";
  if (isLong && isSpaced) cause += "; a name with spaces needs quotes";
  if (!isLong && isSpaced)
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

// Words are joined only if that cannot shift a number: either the last word is not a number, or the
// fields after it are aligned under their headings.
void RowFitter::joinWords(const TableLine& line, TableFields& fields) const {
  const Layout& layout = columns_.layout;
  if (outline_.separator != ' ' || !columns_.header || fields.size() <= layout.width()) return;
  const auto isWord = std::not_fn(isNumber);
  const std::size_t first =
      layout.placeOf("name").value_or(std::ranges::find_if(fields, isWord) - fields.begin());
  if (first >= layout.width() || dimensionOfColumn(layout.columns[first].name)) return;
  // The extra field could instead be a row label.
  if (first > 0 && isWord(fields[0]) && !isWord(fields[first])) return;
  const std::size_t last = first + fields.size() - layout.width();
  const auto rest = std::span(fields).subspan(last + 1);
  // If more words follow, these could instead belong to another text column.
  const bool endsPlainly = isWord(fields[last]) && std::ranges::none_of(rest, isWord);
  if (rest.empty() ? !isWord(fields[first]) && !isWord(fields[last])
                   : !endsPlainly && !standUnder(line, rest, first + 1))
    return;
  fields[first] = {fields[first].data(), fields[last].data() + fields[last].size()};
  fields.erase(fields.begin() + first + 1, fields.begin() + last + 1);
}

void RowFitter::requireNoShift(const TableLine& line, const TableFields& fields) {
  // ECSV quotes all text that has spaces, so its fields cannot shift.
  if (outline_.separator != ' ' || hasWarned_ || outline_.isEcsv()) return;
  const std::string sign = signOfShift(line, fields);
  if (sign.empty()) return;
  const std::string doubt = sign + ", so a blank cell may have shifted the numbers";
  if (!columns_.areGiven) {
    failAt(line,
           fmt::format("{}; put names in quotes and NA in blank cells. If no cell is blank, {}",
                       doubt, proposeColumns(outline_, columns_.layout.columns)));
  }
  warnings_.push_back(fmt::format("line {} is read as --columns says, but {}", line.number, doubt));
  hasWarned_ = true;
}

// A blank cell and a two-word name cancel out, which shifts the numbers but keeps the field count
// right. Returns the evidence for that, or an empty string.
std::string RowFitter::signOfShift(const TableLine& line, const TableFields& fields) {
  const Layout& layout = columns_.layout;
  const auto holdsText = [&](std::size_t column) {
    return column < layout.width() && !layout.isNeeded(column) && !holdsNumbers(column);
  };
  const auto isSpaceAfter = [&](std::size_t at) {
    return fields[at + 1].data() == fields[at].data() + fields[at].size() + 1;
  };
  const auto oneName = [&](std::size_t at) {
    return fmt::format("'{:.20} {:.20}' could be one name", fields[at], fields[at + 1]);
  };
  const auto isPadded = [](const TableLine& each) {
    return each.text.find("  ") != std::string_view::npos;
  };
  // Trust alignment only in padded lines. With single spaces it may be accidental.
  if (columns_.header && (isPadded(line) || isPadded(*columns_.header)) &&
      standUnder(line, fields, 0))
    return {};
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const std::string_view word = fields[at];
    if (layout.isNeeded(at) || !isText(word) || isMissingValue(word)) continue;
    if ((holdsText(at - 1) || holdsText(at + 1)) && holdsNumbers(at))
      return fmt::format("'{:.20}' is in a column of numbers", word);
    // Several spaces usually separate columns, but some catalogues pad their names. So both signs
    // are required in that case.
    if (at + 1 < fields.size() &&
        (isSpaceAfter(at) ? standsOut(fields, at + 1) || mayEndName(line, fields, at + 1)
                          : standsOut(fields, at + 1) && mayEndName(line, fields, at + 1) &&
                                line.text.find('"') == std::string_view::npos))
      return oneName(at);
    if (at > 0 && isSpaceAfter(at - 1) && standsOut(fields, at - 1)) return oneName(at - 1);
  }
  return {};
}

// Whether the field looks like a catalogue number in a column of masses, positions or velocities.
bool RowFitter::standsOut(const TableFields& fields, std::size_t at) {
  constexpr std::size_t manyDigits = 3;
  return columns_.layout.isNeeded(at) && countDigits(fields[at]) >= manyDigits &&
         contentOf(at).fewestDigits < manyDigits;
}

// Whether the row would make equal sense with this field as the end of a name, and a blank cell
// after the mass, the position or the velocity.
bool RowFitter::mayEndName(const TableLine& line, const TableFields& fields, std::size_t at) {
  const Layout& layout = columns_.layout;
  std::size_t blank = at;
  while (blank < fields.size() && !layout.isNeeded(blank)) ++blank;
  while (layout.isNeeded(blank)) ++blank;
  if (blank >= fields.size() || !isNumber(fields[blank])) return false;
  if (countDigits(fields[at]) == 0) {
    return line.text.find("  ") != std::string_view::npos &&
           standUnder(line, std::span(fields).subspan(at + 1, blank - at), at);
  }
  // If this is a column of integer ids, the next field must be an integer to move into it.
  return layout.isNeeded(at) || contentOf(at).fewestDigits == 0 || countDigits(fields[at + 1]) > 0;
}

bool RowFitter::standUnder(const TableLine& line, std::span<const std::string_view> fields,
                           std::size_t firstColumn) const {
  if (!columns_.header) return false;
  const TableLine& header = *columns_.header;
  const auto overlap = [&](std::string_view field, std::string_view heading) {
    if (heading.empty()) return isText(field);
    const std::ptrdiff_t offset = (field.data() - line.text.data()) - std::ssize(header.marker) -
                                  (heading.data() - header.text.data());
    return offset < std::ssize(heading) && -offset < std::ssize(field);
  };
  return std::ranges::equal(fields, std::span(headings_).subspan(firstColumn, fields.size()),
                            overlap);
}

RowFitter::Content RowFitter::contentOf(std::size_t column) {
  if (contents_.empty()) surveyRows();
  return column < contents_.size() ? contents_[column] : Content{};
}

void RowFitter::surveyRows() {
  for (const TableLine& row : outline_.rows) {
    TableFields fields = outline_.fieldsOf(row);
    joinWords(row, fields);
    if (fields.size() > contents_.size()) contents_.assign(fields.size(), {});
    for (std::size_t at = 0; fields.size() == contents_.size() && at < fields.size(); ++at) {
      Content& content = contents_[at];
      if (isMissingValue(fields[at])) continue;
      ++(isNumber(fields[at]) ? content.numbers : content.words);
      content.fewestDigits = std::min(content.fewestDigits, countDigits(fields[at]));
    }
  }
}

bool RowFitter::holdsNumbers(std::size_t column) {
  if (columns_.layout.columns[column].name == "name") return false;
  const Content content = contentOf(column);
  return content.numbers > 0 && content.numbers >= content.words;
}

}  // namespace lockstep
