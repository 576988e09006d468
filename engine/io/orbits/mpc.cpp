// The Minor Planet Center's format for the orbits of asteroids, as in MPCORB.DAT and NEA.txt.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "engine/io/body_checks.hpp"
#include "engine/io/orbits/ephemeris.hpp"
#include "engine/io/table/text.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/kepler.hpp"

namespace lockstep {
namespace {

// Columns count from 1, as in the format's description.
std::string_view mpcField(const TableLine& line, std::size_t first, std::size_t last) {
  return first <= line.text.size() ? trimmed(line.text.substr(first - 1, last - first + 1)) : "";
}

constexpr std::size_t endOfMpcElements = 103;

bool isMpcOrbit(const TableLine& line) {
  return line.text.size() >= endOfMpcElements && line.text[20] >= 'A' && line.text[20] <= 'Z' &&
         std::ranges::all_of(std::array{30, 41, 52, 63, 72},
                             [&](int column) { return line.text[column - 1] == '.'; });
}

// Such as K205V, for 2020 May 31. Letters stand for the numbers from 10.
double julianDateOf(const TableLine& line) {
  const auto digit = [&](int at) {
    return static_cast<int>(
        std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUV").find(line.text[20 + at]));
  };
  const std::chrono::year_month_day date =
      std::chrono::year(100 * digit(0) + 10 * digit(1) + digit(2)) / digit(3) / digit(4);
  if (!date.ok() || std::min({digit(0), digit(1), digit(2)}) < 0 ||
      std::max(digit(1), digit(2)) > 9)
    failAt(line, fmt::format("its epoch is '{}', which is no date", mpcField(line, 21, 25)));
  constexpr double startOf1970 = 2440587.5;
  return startOf1970 + static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

// "(1) Ceres" becomes "1 Ceres", as Horizons spells it.
CatalogEntry mpcEntryOf(const TableLine& line) {
  std::string name(mpcField(line, 167, 194));
  if (name.empty()) name = mpcField(line, 1, 7);
  const std::size_t close = name.find(')');
  if (!name.starts_with('(') || close == std::string::npos) return {.name = name};
  const std::int64_t number = parseTableInteger(name.substr(1, close - 1)).value_or(0);
  return {codeOfAsteroid(number), name.erase(close, 1).substr(1)};
}

// At `days` after the line's own epoch.
Body mpcBodyOf(const TableLine& line, double days, double attraction) {
  const auto number = [&](std::size_t first, std::size_t last) {
    const std::optional<double> value = parseTableNumber(mpcField(line, first, last));
    if (!value || !std::isfinite(*value))
      failAt(line, fmt::format("its columns {} to {} hold no number", first, last));
    return *value;
  };
  const double e = number(71, 79);
  const double a = number(93, endOfMpcElements);
  if (!(e >= 0 && e < 1 && a > 0)) failAt(line, "its a and e make no ellipse");
  const Conic conic{pericentreOf(a, e), e, radiansPerDegree * number(60, 68),
                    radiansPerDegree * number(49, 57), radiansPerDegree * number(38, 46)};
  const auto [position, velocity] = atMeanAnomaly(
      conic, radiansPerDegree * number(27, 35) + days * meanMotionOf(conic, attraction),
      attraction);
  return {.position = position, .velocity = velocity};
}

}  // namespace

bool startsAsMpcOrbits(std::string_view start) {
  constexpr std::size_t longestHeader = 20000;
  return std::ranges::any_of(splitLines(start.substr(0, longestHeader)), [](const TableLine& line) {
    return !line.isComment() && isMpcOrbit(line);
  });
}

InputFile readMpcOrbits(std::string_view text) {
  std::vector<TableLine> lines = splitLines(text);
  std::erase_if(lines, [](const TableLine& line) { return line.isComment(); });
  // The header ends with a rule.
  const auto first = std::ranges::find_if(lines, isMpcOrbit);
  const auto rule = std::find_if(std::make_reverse_iterator(first), lines.rend(), isRule);
  const std::span rows(rule.base(), lines.end());
  requireRoomForBodies(rows.size() + 1);
  for (const TableLine& line : rows) {
    if (!isMpcOrbit(line))
      failAt(line, "it is not an orbit in the Minor Planet Center's columns, or is cut short");
  }
  const CatalogEntry sun{sunCode, "Sun"};
  InputFile file = newEphemeris("mpc", julianDateOf(rows.front()), sun);
  file.world.bodies.reserve(rows.size() + 1);
  addToEphemeris(file, sun, {.mass = 1});
  const double attraction = solarAttraction();
  int carried = 0;
  double longest = 0;
  for (const TableLine& line : rows) {
    const double days = file.world.time - julianDateOf(line);
    carried += days != 0 ? 1 : 0;
    longest = std::max(longest, std::abs(days));
    addToEphemeris(file, mpcEntryOf(line), mpcBodyOf(line, days, attraction));
  }
  requireSoundBodies(file.world);
  if (carried > 0) {
    file.hasCarriedOrbits = true;
    file.warnings.push_back(fmt::format(
        "{} of its orbits are for another epoch than the first, and are carried there by up to {} "
        "days under the Sun alone",
        carried, longest));
  }
  return file;
}

}  // namespace lockstep
