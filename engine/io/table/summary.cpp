#include "engine/io/table/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <span>

#include "engine/io/file/files.hpp"

namespace lockstep {
namespace {

// `any` is for labels such as All, which pandas writes for its margins whatever the statistic.
enum class Statistic { sum, mean, median, least, most, deviation, count, any };

std::optional<Statistic> statisticNamed(std::string_view label) {
  using enum Statistic;
  static constexpr auto words = std::to_array<std::pair<std::string_view, Statistic>>(
      {{"total", sum},          {"totals", sum},        {"subtotal", sum},
       {"grand total", sum},    {"sum", sum},           {"mean", mean},
       {"average", mean},       {"avg", mean},          {"median", median},
       {"min", least},          {"minimum", least},     {"max", most},
       {"maximum", most},       {"std", deviation},     {"stdev", deviation},
       {"count", count},        {"summe", sum},         {"gesamt", sum},
       {"somme", sum},          {"suma", sum},          {"totale", sum},
       {"mittelwert", mean},    {"moyenne", mean},      {"promedio", mean},
       {"centre of mass", sum}, {"center of mass", sum}});
  if (label.ends_with(':')) label.remove_suffix(1);
  // A quick exit for numbers, which most first fields are.
  if (label.empty() || label.front() < 'A') return std::nullopt;
  const std::string word = lowerCase(label);
  if (word == "all" || word == "overall" || word == "combined") return any;
  for (const auto& [name, statistic] : words) {
    if (word.starts_with(name) && (word.size() == name.size() || word[name.size()] == ' '))
      return statistic;
  }
  return std::nullopt;
}

// For example "Max Planck", which is a name and not a maximum.
bool isProperName(std::string_view label) {
  const std::size_t space = label.rfind(' ');
  return space != std::string_view::npos && statisticNamed(label.substr(0, space)) &&
         label.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ", space) == space + 1;
}

// What its last digit is worth: 0.01 for 3.14, and 100 for 2500.
double lastDigitOf(double number) {
  std::array<char, 32> buffer{};
  std::to_chars(buffer.begin(), buffer.end(), std::abs(number), std::chars_format::scientific);
  const std::string_view text = buffer.data();
  const std::size_t decimals = std::max<std::size_t>(text.find('e'), 2) - 2;
  return std::pow(10, std::floor(std::log10(std::abs(number))) - static_cast<double>(decimals));
}

// Empty unless every number in the row equals that statistic of the bodies, to within 1% or `slack`
// standard deviations. Otherwise it counts the significant matches: not 0, and not equal to any
// body's value.
std::optional<int> countMatches(std::span<const Body> bodies, Statistic statistic,
                                const Layout& layout, const TableFields& fields, double slack) {
  if (bodies.empty()) return std::nullopt;
  const auto count = static_cast<double>(bodies.size());
  int matches = 0;
  for (std::size_t column = 0; column < idColumn; ++column) {
    const auto stated = parseTableNumber(fieldAt(fields, layout.place.at(column)));
    // In a row with the total mass, the other columns may hold zeros or the centre of mass.
    const bool besideTotal = statistic == Statistic::sum && column > 0;
    if (!stated || (besideTotal && stated == 0)) continue;
    std::vector<double> values;
    double mass = 0;
    double moment = 0;
    for (const Body& body : bodies) {
      const Vec3d& r = body.position;
      const Vec3d& v = body.velocity;
      values.push_back(std::array{body.mass, r.x, r.y, r.z, v.x, v.y, v.z}.at(column));
      mass += body.mass;
      moment += body.mass * values.back();
    }
    if (statistic > Statistic::mean) std::ranges::sort(values);
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    double squares = 0;
    for (const double value : values) squares += std::pow(value - sum / count, 2);
    const double median = std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
    // In the order of Statistic.
    const std::array all{
        sum,  sum / count, median, values.front(), values.back(), std::sqrt(squares / (count - 1)),
        count};
    const double spread = std::sqrt(squares / count);
    const std::ranges::minmax_result<double> range = std::ranges::minmax(values);
    const auto is = [&](double right) {
      double tolerance = 0.01 * std::abs(right);
      // Far from the origin, every body is within 1% of the mean.
      if (range.min < range.max && range.min <= right && right <= range.max)
        tolerance = std::min(tolerance, std::max(0.05 * spread, lastDigitOf(*stated)));
      return std::abs(*stated - right) <= std::max(tolerance, slack * spread);
    };
    if (!(statistic == Statistic::any ? std::ranges::any_of(all, is)
                                      : is(all.at(static_cast<std::size_t>(statistic)))) &&
        !(besideTotal && (is(moment / mass) || is(sum / count))))
      return std::nullopt;
    matches += stated != 0 && std::ranges::count(values, *stated) == 0 ? 1 : 0;
  }
  return matches;
}

}  // namespace

bool hasLabelOfSummary(const TableFields& fields) {
  const auto label = std::ranges::find_if(fields, [](auto field) { return !field.empty(); });
  return label != fields.end() && statisticNamed(*label);
}

// The row's first text before the mass column, or else its name if it has no id.
std::string_view SummaryFinder::labelOf(const TableFields& fields) const {
  const std::string_view name =
      isNumber(fieldAt(fields, layout_.place[idColumn])) ? "" : fieldAt(fields, placeOfName_);
  if (statisticNamed(name)) return name;
  for (std::size_t at = 0; at < fields.size(); ++at) {
    if (isText(fields[at])) return fields[at];
    if (!fields[at].empty() && at >= layout_.place[0]) break;
  }
  return name;
}

bool SummaryFinder::isSummary(const TableLine& line, const TableFields& fields, InputFile& file) {
  const std::span<const Body> above = file.world.bodies;
  const auto has = [&](std::size_t column) {
    return isNumber(fieldAt(fields, layout_.place.at(column)));
  };
  const std::string_view label = labelOf(fields);
  // These limits bound the cost, since each check is a pass over the bodies.
  constexpr int mostLabelled = 20;
  constexpr std::size_t rowsAtFoot = 4;
  if (const std::optional<Statistic> statistic = statisticNamed(label)) {
    // The label alone does not decide, since a body may have any name.
    if (++labelledRows_ <= mostLabelled &&
        ((!has(0) && !(has(1) && has(2) && has(3))) ||
         countMatches(above, *statistic, layout_, fields, 0.01))) {
      file.warnings.push_back(
          fmt::format("line {} is left out as a summary of the rows above it", line.number));
      return true;
    }
    constexpr std::string_view doubt =
        "it is labelled as a total, a mean or the like, but is not that of the rows above it";
    if (!has(idColumn) && !isProperName(label))
      failAt(line, fmt::format("{}; delete it, or rename it if it is a body", doubt));
    if (labelledRows_ <= mostLabelled)
      file.warnings.push_back(fmt::format("line {} is read as a body: {}", line.number, doubt));
    return false;
  }
  const std::vector<TableLine>& rows = outline_.rows;
  if (above.size() < 2 ||
      line.number < rows[rows.size() - std::min(rowsAtFoot, rows.size())].number || !has(0))
    return false;
  // A few round numbers may equal sums or means by chance, so several matches are required. Fewer
  // are enough if the row has a label: a word, or a first field unlike the first row's.
  const auto kindOf = [](std::string_view field) {
    return std::pair(field.empty(), isNumber(field));
  };
  const bool isSetApart = kindOf(fields[0]) != kindOf(fieldAt(outline_.fieldsOf(rows.front()), 0));
  const bool hasLabel =
      isSetApart || isText(label) || (!has(idColumn) && std::ranges::any_of(fields, isText));
  if (countMatches(above, Statistic::sum, layout_, fields, 1e-9) >= (hasLabel ? 1 : 4) ||
      countMatches(above, Statistic::mean, layout_, fields, 1e-9) >= (hasLabel ? 2 : 4)) {
    failAt(line,
           "its numbers are the sums or the means of the rows above it; delete it, or move it to "
           "the top if it is a body");
  }
  return false;
}

}  // namespace lockstep
