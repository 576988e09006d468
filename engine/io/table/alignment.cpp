#include "engine/io/table/alignment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/table/header.hpp"
#include "engine/io/table/units.hpp"

namespace lockstep {
namespace {

// Positions count UTF-8 characters, not bytes.
bool startsLetter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

// Adds a line to `ink`, a mask with a # at each position where any line has a non-space character.
void addToMask(std::string& ink, std::string_view text) {
  if (ink.size() < text.size()) ink.resize(text.size(), ' ');
  std::size_t place = 0;
  for (const char byte : text) {
    if (byte != ' ' && startsLetter(byte)) ink[place] = '#';
    place += startsLetter(byte) ? 1 : 0;
  }
}

struct Band {
  std::size_t start;
  std::size_t end;
};

using Bands = std::vector<Band>;

Bands bandsOf(std::string_view text, char gap) {
  Bands bands;
  for (std::size_t at = 0; (at = text.find_first_not_of(gap, at)) != std::string_view::npos;) {
    bands.push_back({at, std::min(text.find(gap, at), text.size())});
    at = bands.back().end;
  }
  return bands;
}

TableFields cutAt(const Bands& bands, std::string_view text) {
  std::size_t byte = 0;
  std::size_t place = 0;
  const auto reach = [&](std::size_t goal) {
    for (; byte < text.size() && (place < goal || !startsLetter(text[byte])); ++byte)
      place += startsLetter(text[byte]) ? 1 : 0;
    return byte;
  };
  TableFields cells;
  cells.reserve(bands.size());
  for (const Band& band : bands) {
    const std::size_t start = reach(band.start);
    std::string_view cell = text.substr(start, reach(band.end) - start);
    cell.remove_prefix(std::min(cell.find_first_not_of(' '), cell.size()));
    cells.push_back(cell.substr(0, cell.find_last_not_of(' ') + 1));
  }
  return cells;
}

bool liesWithin(const Bands& bands, std::string_view text) {
  std::string ink;
  addToMask(ink, text);
  const auto isInked = [](char letter) { return letter != ' '; };
  auto outside = std::ranges::count_if(ink, isInked);
  for (const std::string_view cell : cutAt(bands, ink))
    outside -= std::ranges::count_if(cell, isInked);
  return outside == 0;
}

bool namesNumber(const Column& column) {
  return isKnownColumn(column.name) && column.name != "name" && column.name != "type" &&
         column.name != "time";
}

class Aligner {
 public:
  Aligner(TableOutline& outline, std::vector<TableLine>::iterator header)
      : outline_(outline),
        header_(header),
        heading_(std::string(header->marker.size(), ' ').append(header->text)),
        isNamed_(readHeader(*header, 0).namesMassAndPosition()) {}

  void cut() {
    std::size_t bytes = 0;
    for (const TableLine& row : outline_.rows) {
      if (row.text.find('\t') != std::string_view::npos || row.text.starts_with('"') ||
          row.text.find(" \"") != std::string_view::npos)
        return;
      addToMask(mask_, row.text);
      bytes += row.text.size();
    }
    // Cutting costs as much as if every row were the longest, so skip a table that is nearly all
    // padding.
    constexpr std::size_t mostPadding = 50;
    if (std::max(mask_.size(), heading_.size()) > mostPadding * bytes / outline_.rows.size())
      return;
    if (!takeDrawnBands() && (couldBeChance() || !takeBandsBetweenGaps())) return;
    if (!needsCutting()) return;
    for (auto line = header_ + 1; line != outline_.above.end(); ++line) {
      if (!line->isComment() && liesWithin(bands_, line->text)) rewrite(*line, line->text);
    }
    rewrite(*header_, heading_);
    for (TableLine& row : outline_.rows) rewrite(row, row.text);
    outline_.separator = '\t';
  }

 private:
  // Takes the columns' extents ("bands") from IPAC's bars, or from a line of dashes.
  bool takeDrawnBands() {
    if (heading_.starts_with('|')) {
      std::string bars;
      std::ranges::copy_if(heading_, std::back_inserter(bars), startsLetter);
      bands_ = bandsOf(bars, '|');
      return bands_.size() >= fewestColumns && liesWithin(bands_, mask_);
    }
    const auto rule = std::find_if(header_ + 1, outline_.above.end(), isRule);
    if (rule == outline_.above.end()) return false;
    bands_ = bandsOf(std::string(rule->marker.size(), ' ').append(rule->text), ' ');
    return bands_.size() >= fewestColumns && liesWithin(bands_, mask_) &&
           liesWithin(bands_, heading_);
  }

  // Short words separated by single spaces may line up under the wrong names by accident.
  [[nodiscard]] bool couldBeChance() const {
    const std::size_t width = splitFields(heading_, ' ').size();
    return std::ranges::all_of(outline_.rows, [&](const TableLine& row) {
      return row.text.find("  ") == std::string_view::npos &&
             bandsOf(row.text, ' ').size() == width;
    });
  }

  // Finds the columns from gaps that run through the header and every row. A band with no name
  // above it continues the text in a neighbouring column, or at the far left holds row labels.
  bool takeBandsBetweenGaps() {
    std::string ink = mask_;
    std::string names = heading_;
    for (std::size_t at = 1; at < names.size(); ++at) {
      if (names[at] == '[' || names[at] == '(') names[at - 1] = '#';
    }
    addToMask(ink, names);
    const Bands found = bandsOf(ink, ' ');
    const TableFields labels = cutAt(found, heading_);
    std::vector<bool> hasWords(found.size());
    if (std::ranges::count(labels, "") > 0) hasWords = bandsWithWords(found);
    const std::size_t firstNamed =
        std::ranges::find_if(labels, [](auto label) { return !label.empty(); }) - labels.begin();
    bands_.clear();
    for (std::size_t first = 0, end = 1; first < found.size(); first = end++) {
      if (!labels[first].empty()) {
        bands_.push_back(found[first]);
        continue;
      }
      const auto adjoins = [&](std::size_t at) {
        return at > 0 && at < found.size() && found[at - 1].end + 1 == found[at].start;
      };
      bool isWords = hasWords[first];
      const bool countsRows = first == 0 && !isWords;
      for (; !countsRows && adjoins(end) && labels[end].empty(); ++end)
        isWords = isWords || hasWords[end];
      const auto claim = [&](std::size_t at) {
        if (labels[at].empty() || namesNumber(columnNamed(labels[at]))) return 0;
        return columnNamed(labels[at]).name == "name" ? 3 : hasWords[at] ? 2 : isWords ? 1 : 0;
      };
      const int left = adjoins(first) ? claim(first - 1) : 0;
      const int right = adjoins(end) && !countsRows ? claim(end) : 0;
      if (right > 0 && right >= left) {
        bands_.push_back({found[first].start, found[end++].end});
      } else if (left > 0) {
        bands_.back().end = found[end - 1].end;
      } else if (!header_->isComment() && first < firstNamed) {
        bands_ = {{0, found[end - 1].end}};
      } else {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::vector<bool> bandsWithWords(const Bands& bands) const {
    std::vector<bool> hasWords(bands.size());
    for (const TableLine& row : outline_.rows) {
      const TableFields cells = cutAt(bands, row.text);
      for (std::size_t at = 0; at < cells.size(); ++at) {
        if (!hasWords[at] && !isMissingValue(cells[at]) && !parseTableNumber(cells[at]))
          hasWords[at] = true;
      }
    }
    return hasWords;
  }

  // Whether any cell is blank or has spaces. Also false if the cells show that the bands are wrong.
  [[nodiscard]] bool needsCutting() const {
    std::vector<bool> isFilled(bands_.size());
    std::vector<bool> hasSpaces(bands_.size());
    bool hasBlanks = false;
    for (const TableLine& row : outline_.rows) {
      const TableFields cells = cutAt(bands_, row.text);
      for (std::size_t at = 0; at < cells.size(); ++at) {
        hasBlanks = hasBlanks || cells[at].empty();
        if (!cells[at].empty()) isFilled[at] = true;
        if (cells[at].find(' ') != std::string_view::npos) hasSpaces[at] = true;
      }
    }
    const TableFields labels = cutAt(bands_, heading_);
    bool labelHasSpaces = false;
    for (std::size_t at = 0; at < labels.size(); ++at) {
      const std::vector<Column> words = wordsOfHeader(labels[at]);
      const bool hasNumber = std::ranges::any_of(words, namesNumber);
      const bool isQuantity = dimensionOfColumn(columnNamed(labels[at]).name).has_value();
      const auto known = std::ranges::count_if(words, isKnownColumn, &Column::name);
      if (hasSpaces[at] && (hasNumber || known > 1 || (!isNamed_ && words.size() > 1)))
        return false;
      if (!isFilled[at] && ((hasNumber && isQuantity) || !isNamed_)) return false;
      labelHasSpaces = labelHasSpaces || words.size() > 1;
    }
    const std::string names = fmt::to_string(fmt::join(labels, "\t"));
    return std::ranges::count(isFilled, true) >= std::ptrdiff_t{fewestColumns} &&
           (!isNamed_ || layoutAt(names, '\t').namesMassAndPosition()) &&
           (hasBlanks || labels[0].empty() || labelHasSpaces ||
            std::ranges::count(hasSpaces, true) > 0);
  }

  static std::vector<Column> wordsOfHeader(std::string_view label) {
    return layoutAt(label, ' ').columns;
  }

  static Column columnNamed(std::string_view label) {
    const Layout layout = layoutAt(label, '\t');
    return layout.columns.empty() ? Column{} : layout.columns.front();
  }

  void rewrite(TableLine& line, std::string_view text) {
    line.text =
        outline_.cutLines.emplace_back(fmt::to_string(fmt::join(cutAt(bands_, text), "\t")));
  }

  TableOutline& outline_;
  std::vector<TableLine>::iterator header_;
  std::string heading_;  // the header, with any comment marker replaced by spaces
  bool isNamed_;
  std::string mask_;  // the mask of all rows; see addToMask
  Bands bands_;
};

}  // namespace

void cutAlignedColumns(TableOutline& outline) {
  if (outline.separator != ' ' || outline.rows.empty()) return;
  std::vector<TableLine>& above = outline.above;
  const auto namesColumns = [](const TableLine& line) {
    return mayNameColumns(line) && readHeader(line, 0).namesMassAndPosition();
  };
  const auto isText = [](const TableLine& line) {
    return !line.isComment() && !isRule(line) && !isRowOfUnits(line);
  };
  auto header = std::ranges::find_if(
      above, [&](const TableLine& line) { return !line.isComment() && namesColumns(line); });
  if (header == above.end()) {
    header = std::ranges::find_if(
        above, [&](const TableLine& line) { return isText(line) && line.text.starts_with('|'); });
  }
  if (header == above.end()) {
    const auto last = std::find_if(above.rbegin(), above.rend(), [&](const TableLine& line) {
      return isText(line) || namesColumns(line);
    });
    if (last == above.rend()) return;
    header = last.base() - 1;
  }
  if (header->text.find('\t') == std::string_view::npos) Aligner(outline, header).cut();
}

}  // namespace lockstep
