#include "app/io/table_summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/io/files.hpp"

namespace lockstep {
namespace {

// `values` must not be empty.
bool hasStatistic(std::vector<double> values, Statistic statistic, double stated) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  double squares = 0;
  for (const double value : values) squares += std::pow(value - sum / count, 2);
  const double median = std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
  // In the order of the enumeration.
  const std::array all{
      sum,  sum / count, median, values.front(), values.back(), std::sqrt(squares / (count - 1)),
      count};
  const double right = all.at(static_cast<std::size_t>(statistic));
  return std::abs(stated - right) <= 0.01 * std::max(std::abs(right), std::sqrt(squares / count));
}

}  // namespace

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
  // Most labels are numbers.
  if (label.empty() || label.front() < 'A') return std::nullopt;
  const std::string word = lowerCase(label);
  if (word == "all" || word == "overall" || word == "combined") return any;
  for (const auto& [name, statistic] : words) {
    if (word.starts_with(name) && (word.size() == name.size() || word[name.size()] == ' '))
      return statistic;
  }
  return std::nullopt;
}

std::optional<Statistic> statisticLabelling(const TableFields& fields) {
  const auto label = std::ranges::find_if(fields, [](auto field) { return !field.empty(); });
  return label != fields.end() ? statisticNamed(*label) : std::nullopt;
}

bool isStatisticOf(std::span<const Body> bodies, Statistic statistic, std::optional<double> mass,
                   std::optional<double> x) {
  if (!mass) return true;
  if (bodies.empty()) return false;
  if (statistic == Statistic::any) {
    using enum Statistic;
    return std::ranges::any_of(std::array{sum, mean, median, least, most}, [&](Statistic each) {
      return isStatisticOf(bodies, each, mass, x);
    });
  }
  std::vector<double> masses;
  std::vector<double> places;
  for (const Body& body : bodies) {
    masses.push_back(body.mass);
    places.push_back(body.position.x);
  }
  // Beside a total mass may stand the centre of mass.
  return hasStatistic(masses, statistic, *mass) &&
         (!x || statistic == Statistic::sum || hasStatistic(places, statistic, *x));
}

int statisticsInLastBody(std::span<const Body> bodies, Statistic statistic) {
  if (bodies.size() < 3) return 0;
  const auto numbersOf = [](const Body& body) {
    const Vec3d& r = body.position;
    const Vec3d& v = body.velocity;
    return std::array{body.mass, r.x, r.y, r.z, v.x, v.y, v.z};
  };
  const auto last = numbersOf(bodies.back());
  int count = 0;
  for (std::size_t column = 0; column < last.size(); ++column) {
    double sum = 0;
    for (const Body& body : bodies.first(bodies.size() - 1)) sum += numbersOf(body).at(column);
    if (statistic == Statistic::mean) sum /= static_cast<double>(bodies.size() - 1);
    if (!(std::abs(sum - last.at(column)) <= 1e-4 * std::abs(sum))) return 0;
    count += sum != 0 ? 1 : 0;
  }
  return count;
}

}  // namespace lockstep
