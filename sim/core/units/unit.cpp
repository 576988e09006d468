#include "sim/core/units/unit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <utility>

#include "sim/core/units/unit_case.hpp"

namespace lockstep {
namespace {

struct UnitRow {
  std::string_view spellings;  // in lower case, separated by spaces
  Unit unit;
};

constexpr double earthMass = 3.986004418e20 / cgs::newtonsConstant;
constexpr double jupiterMass = 1.2668653e23 / cgs::newtonsConstant;

// A spelling of four letters or more may also end in an s.
constexpr auto unitRows = std::to_array<UnitRow>({
    {"nm nanometre nanometer", {1e-7, dimension::length}},
    {"um \u00b5m \u03bcm micron micrometre micrometer", {1e-4, dimension::length}},
    {"millimetre millimeter", {0.1, dimension::length}},
    {"cm centimetre centimeter", {1, dimension::length}},
    {"m metre meter", {100, dimension::length}},
    {"km kilometre kilometer", {1e5, dimension::length}},
    {"megametre megameter", {1e8, dimension::length}},
    {"ft foot feet", {30.48, dimension::length}},
    {"rearth earthrad", {6.3781e8, dimension::length}},
    {"rjup rjupiter jupiterrad", {7.1492e9, dimension::length}},
    {"rsun rsol solrad", {6.957e10, dimension::length}},
    {"au astronomicalunit", {cgs::astronomicalUnit, dimension::length}},
    {"ly lyr lightyear", {2.99792458e10 * cgs::year, dimension::length}},
    {"milliparsec", {1e-3 * cgs::parsec, dimension::length}},
    {"pc parsec", {cgs::parsec, dimension::length}},
    {"kpc kiloparsec", {1e3 * cgs::parsec, dimension::length}},
    {"megaparsec", {1e6 * cgs::parsec, dimension::length}},
    {"gpc gigaparsec", {1e9 * cgs::parsec, dimension::length}},
    {"milligram", {1e-3, dimension::mass}},
    {"g gram", {1, dimension::mass}},
    {"kg kilogram", {1e3, dimension::mass}},
    {"tonne megagram", {1e6, dimension::mass}},
    {"mearth earthmass earthmasses", {earthMass, dimension::mass}},
    {"mjup mjupiter jupitermass jupitermasses", {jupiterMass, dimension::mass}},
    {"msun msol msolar mo solmass solarmass solarmasses", {cgs::solarMass, dimension::mass}},
    {"us \u00b5s \u03bcs microsecond", {1e-6, dimension::time}},
    {"millisecond", {1e-3, dimension::time}},
    {"s sec secs second", {1, dimension::time}},
    {"megasecond", {1e6, dimension::time}},
    {"min minute", {60, dimension::time}},
    {"h hr hrs hour", {3600, dimension::time}},
    {"d day days", {cgs::day, dimension::time}},
    {"wk week", {7 * cgs::day, dimension::time}},
    {"y yr yrs year", {cgs::year, dimension::time}},
    // The Gaussian year over 2π, which makes G = 1 with au and solar masses.
    {"yrtwopi", {cgs::day / 0.01720209895, dimension::time}},
    {"kyr kyrs", {1e3 * cgs::year, dimension::time}},
    {"myr myrs megayear", {1e6 * cgs::year, dimension::time}},
    {"gyr gyrs gigayear", {1e9 * cgs::year, dimension::time}},
    {"pi \u03c0", {std::numbers::pi, {}}},
    {"hz", {1, dimension::frequency}},
    {"rad radian", {1, dimension::angle}},
    {"deg degree \u00b0", {std::numbers::pi / 180, dimension::angle}},
    {"rpm", {2 * std::numbers::pi / 60, dimension::angularVelocity}},
});

// Symbols in which case matters: M is mega and m is milli.
struct CasePair {
  std::string_view mega, milli, stem;
};

constexpr auto casePairs = std::to_array<CasePair>({{"Mm", "mm", "metre"},
                                                    {"Mpc", "mpc", "parsec"},
                                                    {"Mg", "mg", "gram"},
                                                    {"Ms", "ms", "second"}});

constexpr std::string_view endsOfName = " ./^()+-0123456789";

std::string inLowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

std::optional<Unit> unitNamed(std::string_view written) {
  std::string name = inLowerCase(written);
  for (const auto& [mega, milli, stem] : casePairs) {
    if (written == mega || written == milli)
      name = std::string(written == mega ? "mega" : "milli").append(stem);
  }
  for (const UnitRow& row : unitRows) {
    for (std::string_view rest = row.spellings; !rest.empty();) {
      const std::string_view spelling = rest.substr(0, rest.find(' '));
      rest.remove_prefix(std::min(rest.size(), spelling.size() + 1));
      if (name == spelling || (spelling.size() >= 4 && name == std::string(spelling) + 's'))
        return row.unit;
    }
  }
  return std::nullopt;
}

// Normalises LaTeX, Unicode and other programs' notation to what UnitParser reads.
std::string plainSpelling(std::string_view text) {
  // clang-format off
  constexpr auto replacements = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"\\odot", "sun"}, {"\u2609", "sun"}, {"\u2299", "sun"}, {"\\oplus", "earth"}, {"\u2295", "earth"},
      {"\\mathrm", ""}, {"\\rm", ""}, {"\\,", " "}, {"$", ""}, {"{", ""}, {"}", ""}, {"_", ""},
      {"\u00a0", " "}, {"\u2009", " "}, {"\u00b7", " "}, {"\u00d7", " "}, {" x ", " "}, {"\u2212", "-"},
      {"\u207b", "-"}, {"\u00b9", "1"}, {"\u00b2", "2"}, {"\u00b3", "3"}, {"**", "^"}, {"*", " "},
      {" per ", "/"}, {"solar mass", "solarmass"}, {"earth mass", "earthmass"},
      {"jupiter mass", "jupitermass"}, {"light year", "lightyear"}, {"light-year", "lightyear"},
      {"astronomical unit", "astronomicalunit"}, {" / ", "/"}, {"\\pi", "pi"},
      {"2 pi", "2pi"}, {"2 \u03c0", "2pi"}, {"2\u03c0", "2pi"}, {"(2pi)", "2pi"}, {"yr2pi", "yrtwopi"},
      {"yr/2pi", "yrtwopi"}, {"year/2pi", "yrtwopi"}, {"2pi", "(2 pi)"}});
  // clang-format on
  std::string plain(text);
  std::string lower = inLowerCase(text);
  for (const auto& [from, to] : replacements) {
    for (std::size_t at = 0; (at = lower.find(from, at)) != std::string::npos; at += to.size()) {
      plain.replace(at, from.size(), to);
      lower.replace(at, from.size(), to);
    }
  }
  return plain;
}

// Only where a force or torque is expected, since in a table N counts bodies and nm is a length.
std::string withoutNewtons(std::string text) {
  for (const auto& [symbol, newtons] :
       {std::pair<std::string_view, double>{"MN", 1e6}, {"kN", 1e3}, {"mN", 1e-3}, {"N", 1}}) {
    if (const std::size_t at = text.find(symbol); at != std::string::npos)
      text.replace(at, symbol.size(), fmt::format("({} kg m/s^2)", newtons));
  }
  return text;
}

// Parses a product of names, numbers and bracketed products, each with an optional exponent.
class UnitParser {
 public:
  explicit UnitParser(std::string_view text) : rest_(text) {}

  std::optional<Unit> whole() {
    const std::optional<Unit> unit = product(0);
    return unit && rest_.empty() && std::isnormal(unit->cgs) ? unit : std::nullopt;
  }

 private:
  bool take(char letter) {
    const bool found = rest_.starts_with(letter);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  template <class Number>
  std::optional<Number> takeNumber() {
    Number value{};
    const auto [stop, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{}) return std::nullopt;
    rest_.remove_prefix(stop - rest_.data());
    return value;
  }

  std::optional<Unit> product(int depth) {
    constexpr int mostFactors = 8;
    constexpr int mostPower = 99;
    Unit unit;
    for (int factors = 0; factors < mostFactors; ++factors) {
      while (take(' ') || (factors > 0 && take('.'))) continue;
      if (rest_.empty() || rest_.starts_with(')'))
        return factors > 0 ? std::optional(unit) : std::nullopt;
      const int sign = take('/') ? -1 : 1;
      while (take(' ')) continue;
      const std::optional<Unit> base = factor(depth);
      const std::optional<int> exponent = power();
      if (!base || !exponent || *exponent < -mostPower || *exponent > mostPower) break;
      const int times = sign * *exponent;
      const double size = std::pow(base->cgs, std::abs(times));
      unit.cgs = times < 0 ? unit.cgs / size : unit.cgs * size;
      for (const auto axis :
           {&Dimension::length, &Dimension::mass, &Dimension::time, &Dimension::angle})
        unit.dimension.*axis += times * (base->dimension.*axis);
    }
    return std::nullopt;
  }

  std::optional<Unit> factor(int depth) {
    if (take('(')) {
      const std::optional<Unit> inner = depth < 3 ? product(depth + 1) : std::nullopt;
      return take(')') ? inner : std::nullopt;
    }
    if (!rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9')
      return Unit{takeNumber<double>().value_or(0)};
    const std::string_view name = rest_.substr(0, rest_.find_first_of(endsOfName));
    rest_.remove_prefix(name.size());
    return unitNamed(name);
  }

  // Parses an exponent, as in s^-1, s^(-1) and s-1. Returns 1 if there is none.
  std::optional<int> power() {
    const bool marked = take('^');
    const bool bracketed = marked && take('(');
    take('+');
    const std::optional<int> exponent = takeNumber<int>();
    if (bracketed && !take(')')) return std::nullopt;
    return exponent || marked ? exponent : 1;
  }

  std::string_view rest_;
};

}  // namespace

std::optional<Unit> parseUnit(std::string_view text) {
  constexpr std::size_t longest = 80;
  return text.size() > longest ? std::nullopt : UnitParser(plainSpelling(text)).whole();
}

std::optional<double> parseUnitOf(Dimension wanted, std::string_view text) {
  const auto sizeOf = [&](const std::string& spelling) {
    const std::optional<Unit> unit = parseUnit(spelling);
    return unit && unit->dimension == wanted ? std::optional(unit->cgs) : std::nullopt;
  };
  if (const std::optional<double> size = sizeOf(std::string(text))) return size;
  const std::string plain = plainSpelling(text);
  if (wanted == dimension::force || wanted == dimension::torque)
    return sizeOf(withoutNewtons(plain));
  if (wanted == dimension::mass && plain.size() > 2) return sizeOf('m' + plain);
  constexpr std::size_t longestShortForm = 24;
  if (wanted != dimension::velocity || plain.size() > longestShortForm) return std::nullopt;
  // Try to split the text into a length and a time, as in "kms" or "kmps".
  const std::string joined = plain.ends_with("-1") ? plain.substr(0, plain.size() - 2) : plain;
  const std::string lower = inLowerCase(joined);
  for (std::size_t cut = joined.size(); cut-- > 1;) {
    for (const std::string_view link : {"", "p", "per"}) {
      if (lower.compare(cut, link.size(), link) != 0) continue;
      if (const auto size = sizeOf(joined.substr(0, cut) + '/' + joined.substr(cut + link.size())))
        return size;
    }
  }
  return std::nullopt;
}

std::string doubtAboutCase(std::string_view text) {
  const std::string plain = plainSpelling(text);
  for (std::string_view rest = plain; !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find_first_of(endsOfName));
    rest.remove_prefix(std::min(rest.size(), name.size() + 1));
    for (const auto& [mega, milli, stem] : casePairs) {
      if (name != mega && name != milli && inLowerCase(name) == milli)
        return fmt::format("; write {0} for mega{2}s or {1} for milli{2}s", mega, milli, stem);
    }
  }
  return {};
}

std::string describe(Dimension wanted) {
  struct Description {
    Dimension dimension;
    std::string_view name, examples;
  };
  constexpr auto descriptions = std::to_array<Description>({
      {dimension::length, "a length", "m, au or kpc"},
      {dimension::mass, "a mass", "kg or Msun"},
      {dimension::time, "a time", "s, day or Myr"},
      {dimension::velocity, "a velocity", "m/s, km/s or au/day"},
      {dimension::acceleration, "an acceleration", "m/s^2"},
      {dimension::momentum, "a momentum", "kg m/s"},
      {dimension::force, "a force", "N or kN"},
      {dimension::torque, "a torque", "N m"},
      {dimension::massRate, "a flow of mass", "kg/s"},
      {dimension::density, "a density", "kg/m^3"},
      {dimension::frequency, "a frequency", "Hz"},
      {dimension::angle, "an angle", "deg or rad"},
      {dimension::angularVelocity, "an angular velocity", "rad/s, deg/s or rpm"},
      {dimension::gravitationalConstant, "a gravitational constant", "m^3/kg/s^2"},
  });
  const auto* const found = std::ranges::find(descriptions, wanted, &Description::dimension);
  if (found == descriptions.end()) return "a plain number";
  return std::string(found->name) + ", in a unit such as " + std::string(found->examples);
}

}  // namespace lockstep
