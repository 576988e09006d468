#include "engine/io/table/proposal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "engine/io/file/files.hpp"

namespace lockstep {
namespace {

// If two columns have the same name, keeps the one that spells it out, or else the one next to its
// usual neighbours.
void dropRepeatedNames(std::vector<Column>& columns) {
  const std::vector<Column> all = columns;
  for (std::size_t k = 0; k < columnNames.size(); ++k) {
    const std::string_view name = columnNames.at(k);
    const auto merit = [&](std::size_t at) {
      const bool follows = k > 0 && at > 0 && all[at - 1].name == columnNames.at(k - 1);
      const bool leads =
          k + 1 < idColumn && at + 1 < all.size() && all[at + 1].name == columnNames.at(k + 1);
      return std::tuple(lowerCase(all[at].label) == name, follows, leads, all[at].label == name);
    };
    std::optional<std::size_t> best;
    for (std::size_t at = 0; at < all.size(); ++at) {
      if (all[at].name != name) continue;
      columns[at].name = "-";
      if (!best || merit(at) > merit(*best)) best = at;
    }
    if (best) columns[*best].name = name;
  }
}

// For example, U_LSR and V_LSR.
bool differInOneLetter(std::string_view a, std::string_view b) {
  return a.size() == b.size() && std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus(),
                                                    std::not_equal_to()) == 1;
}

// Moves the best candidates to the front of `free`: a column with "mass" in its name, or three with
// similar names.
void preferSuitable(std::vector<std::size_t>& free, const std::vector<Column>& columns,
                    std::size_t wanted, bool isMass) {
  if (isMass) {
    std::stable_partition(free.begin(), free.end(), [&](std::size_t at) {
      return columns[at].name.find("mass") != std::string::npos;
    });
    return;
  }
  for (const std::size_t first : free) {
    const auto isAlike = [&columns, first](std::size_t at) {
      return at == first || differInOneLetter(columns[first].name, columns[at].name);
    };
    if (wanted < 3 || std::ranges::count_if(free, isAlike) != 3) continue;
    std::stable_partition(free.begin(), free.end(), isAlike);
    return;
  }
}

}  // namespace

std::vector<bool> columnsOfNumbers(const TableOutline& outline, std::size_t width) {
  std::vector<std::size_t> numbers(width);
  std::vector<std::size_t> words(width);
  for (const TableLine& row : outline.rows) {
    const TableFields fields = outline.fieldsOf(row);
    for (std::size_t at = 0; at < std::min(width, fields.size()); ++at) {
      if (!isMissingValue(fields[at])) ++(parseTableNumber(fields[at]) ? numbers : words)[at];
    }
  }
  std::vector<bool> are(width);
  for (std::size_t at = 0; at < width; ++at) are[at] = numbers[at] > 0 && numbers[at] >= words[at];
  return are;
}

// Known names are kept, and the missing ones are assigned to the remaining numeric columns.
std::string proposeColumns(const TableOutline& outline, std::vector<Column> known) {
  constexpr std::size_t mostShown = 200;
  constexpr std::size_t mostDashes = 10;
  const std::size_t width = known.size();
  known.resize(std::min(width, mostShown));
  dropRepeatedNames(known);
  const std::vector<bool> hasNumbers = columnsOfNumbers(outline, known.size());
  std::vector<std::size_t> free;
  for (std::size_t at = 0; at < known.size(); ++at) {
    const bool labelsRows = known[at].name == "index" ||
                            (at == 0 && known[at].label.empty() && !known.back().label.empty());
    if (hasNumbers[at] && !labelsRows && known[at].name != "-" && !isKnownColumn(known[at].name))
      free.push_back(at);
  }
  std::vector<std::string> guesses;
  const auto give = [&](std::size_t first, std::size_t count) {
    std::vector<std::string_view> missing;
    for (const std::string_view name : std::span(columnNames).subspan(first, count)) {
      if (std::ranges::count(known, name, &Column::name) == 0) missing.push_back(name);
    }
    if (missing.size() > free.size()) return false;
    if (!missing.empty()) preferSuitable(free, known, missing.size(), first == 0);
    for (const std::string_view name : missing) {
      Column& column = known[free.front()];
      column.name = name;
      if (!column.label.empty())
        guesses.push_back(fmt::format("'{:.20}' is {}", column.label, name));
      free.erase(free.begin());
    }
    std::ranges::sort(free);
    return true;
  };
  if (!give(0, 1) || !give(1, 3)) {
    return fmt::format("name them with --columns, which needs mass, x, y and z among the {}",
                       width);
  }
  const bool moves = give(firstVelocity, 3);
  std::vector<std::string_view> names;
  bool dropsVelocity = false;
  for (const Column& column : known) {
    const bool isVelocity = column.name == "vx" || column.name == "vy" || column.name == "vz";
    dropsVelocity = dropsVelocity || (isVelocity && !moves);
    const bool stays = isKnownColumn(column.name) && (moves || !isVelocity);
    names.push_back(stays ? std::string_view(column.name) : "-");
  }
  const std::size_t used = names.rend() - std::find_if(names.rbegin(), names.rend(),
                                                       [](auto name) { return name != "-"; });
  if (width > std::min(used + mostDashes, mostShown)) {
    names.resize(used);
    names.emplace_back("...");
  }
  // Use = if the list starts with a dash, which would otherwise be parsed as an option.
  return fmt::format("{}{}name them with --columns, as in --columns{}{}",
                     dropsVelocity ? "to start the bodies at rest, " : "",
                     guesses.empty() ? "" : fmt::format("if {}, ", fmt::join(guesses, " and ")),
                     names.front() == "-" ? '=' : ' ', fmt::join(names, ","));
}

}  // namespace lockstep
