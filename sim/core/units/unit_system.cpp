#include "sim/core/units/unit_system.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "sim/core/errors.hpp"
#include "sim/core/units/unit_case.hpp"

namespace lockstep {
namespace {

using cgs::astronomicalUnit, cgs::day, cgs::newtonsConstant, cgs::parsec, cgs::solarMass, cgs::year;

struct NamedSystem {
  Variant variant;
  UnitSystem units;
  double gravitationalConstant = 0;  // where a convention fixes it
  UnitSystem unrounded = units;
};

constexpr auto namedSystems = std::to_array<NamedSystem>({
    {{"nbody", "No physical scale, and G = 1."}, {}, 1},
    {{"gadget", "kpc, 1e10 solar masses and km/s, with Gadget's G = 43007.1."},
     {3.085678e21, 1.989e43, 1e5},
     43007.1,
     {1e3 * parsec, 1e10 * solarMass, 1e5}},
    {{"gadget-mpc", "Mpc, 1e10 solar masses and km/s, as Gadget rounds them."},
     {3.085678e24, 1.989e43, 1e5},
     0,
     {1e6 * parsec, 1e10 * solarMass, 1e5}},
    {{"kpc", "kpc, solar masses and km/s."}, {1e3 * parsec, solarMass, 1e5}},
    {{"pc", "pc, solar masses and km/s."}, {parsec, solarMass, 1e5}},
    {{"au-year", "au, solar masses and Julian years."},
     {astronomicalUnit, solarMass, astronomicalUnit / year}},
    {{"au-day", "au, solar masses and days."},
     {astronomicalUnit, solarMass, astronomicalUnit / day}},
    {{"si", "Metres, kilograms and seconds."}, {100, 1000, 100}, 6.6743e-11},
    {{"cgs", "Centimetres, grams and seconds."}, {1, 1, 1}, newtonsConstant},
});

// Codes differ in the fourth digit of the solar mass.
bool nearly(double a, double b) { return std::abs(a - b) <= 1e-3 * std::abs(b); }

const NamedSystem* namedLike(const UnitSystem& units) {
  for (const NamedSystem& each : namedSystems) {
    if (nearly(units.lengthCm, each.units.lengthCm) &&
        nearly(units.massGrams, each.units.massGrams) &&
        nearly(units.velocityCmPerSecond, each.units.velocityCmPerSecond))
      return &each;
  }
  return nullptr;
}

// a / b, snapped to a power of ten if within rounding, so that 1 pc is not 0.0010000000000000002
// kpc.
double ratioOf(double a, double b) {
  const double ratio = a / b;
  const double power = std::pow(10.0, std::round(std::log10(ratio)));
  return std::abs(ratio - power) < 1e-15 * power ? power : ratio;
}

struct NamedUnit {
  double cgs;
  std::string_view name;
};

// Expresses a size in the largest of `units`, given in ascending order, that is at most ten times
// it.
std::string labelIn(double cgs, std::initializer_list<NamedUnit> units) {
  NamedUnit chosen = *units.begin();
  for (const NamedUnit& unit : units) {
    if (cgs >= 0.1 * unit.cgs) chosen = unit;
  }
  if (nearly(cgs, chosen.cgs)) return std::string(chosen.name);
  std::string factor = fmt::format("{:.3g}", cgs / chosen.cgs);
  std::erase(factor, '+');
  return fmt::format("{} {}", factor, chosen.name);
}

ReadableUnit readableIn(double unitCgs, double value, std::initializer_list<NamedUnit> units) {
  NamedUnit chosen = *units.begin();
  for (const NamedUnit& unit : units) {
    if (value * unitCgs >= unit.cgs) chosen = unit;
  }
  return {unitCgs / chosen.cgs, chosen.name};
}

}  // namespace

std::span<const Variant> namedUnitSystems() {
  static const std::vector<Variant> variants = variantsOf<NamedSystem>(namedSystems);
  return variants;
}

UnitSystem parseUnitSystem(std::string_view text) {
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
  };
  for (const NamedSystem& named : namedSystems) {
    if (std::ranges::equal(text, named.variant.name, {}, lower)) return named.units;
  }
  std::string_view rest = text;
  // A plain number is in cgs.
  const auto take = [&](Dimension wanted) {
    const std::string_view part = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    const std::optional<Unit> unit = parseUnit(part);
    if (unit && (unit->dimension == wanted || unit->dimension == Dimension{}) &&
        std::ranges::count(text, ',') == 2)
      return unit->cgs;
    throw InputError(
        fmt::format("must be one of {}, or LENGTH,MASS,VELOCITY such as km,kg,km/s, not '{}'{}",
                    listNames(namedUnitSystems()), text, doubtAboutCase(part)));
  };
  const UnitSystem units{take(dimension::length), take(dimension::mass), take(dimension::velocity)};
  if (!std::isnormal(gravitationalConstantIn(units)) || !std::isnormal(units.timeSeconds())) {
    throw InputError(
        fmt::format("must give a G and a unit of time that a double holds, unlike '{}'", text));
  }
  return units;
}

std::string nameOf(const UnitSystem& units) {
  if (const NamedSystem* named = namedLike(units)) return std::string(named->variant.name);
  return fmt::format("{},{},{}", units.lengthCm, units.massGrams, units.velocityCmPerSecond);
}

double gravitationalConstantIn(const UnitSystem& units) {
  const NamedSystem* named = namedLike(units);
  if (named != nullptr && named->gravitationalConstant != 0) return named->gravitationalConstant;
  return newtonsConstant * units.massGrams /
         (units.lengthCm * units.velocityCmPerSecond * units.velocityCmPerSecond);
}

double unitOf(const UnitSystem& units, Dimension dimension) {
  const NamedSystem* named = namedLike(units);
  const auto [length, mass, velocity] = named != nullptr ? named->unrounded : units;
  return UnitConversion{length, mass, velocity}.of(dimension);
}

Measure parseMeasure(std::string_view text, Dimension dimension) {
  const char* const end = text.data() + text.size();
  double number = 0;
  const auto [stop, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
  const bool isNumber = error == std::errc{} && std::isfinite(number);
  if (isNumber && stop == end) return {number};
  // In "1 000 yr" and "1.2.3 yr", the extra digits are more likely a typo than a factor of the
  // unit.
  const std::string_view unitText(stop, end);
  const bool numberGoesOn =
      unitText.find_first_not_of(' ') == unitText.find_first_of("0123456789.");
  const std::optional<double> unit =
      isNumber && !numberGoesOn ? parseUnitOf(dimension, unitText) : std::nullopt;
  if (!unit) {
    throw InputError(fmt::format("must be a number, such as 0.25 or 1e-3, or {}, not '{}'{}",
                                 describe(dimension), text, doubtAboutCase(text)));
  }
  return {number, Unit{*unit, dimension}, std::string(unitText)};
}

double Measure::in(const UnitSystem& units) const {
  if (!unit) return number;
  if (!units.physical()) {
    throw InputError(fmt::format(
        "is {}, but the run has no physical units; give it some with --units, or give a plain "
        "number",
        text()));
  }
  const double value = number * ratioOf(unit->cgs, unitOf(units, unit->dimension));
  if (!std::isfinite(value)) throw InputError(fmt::format("is {}, which overflows", text()));
  if (value == 0 && number != 0) throw InputError(fmt::format("is {}, which underflows", text()));
  return value;
}

std::string Measure::text() const { return fmt::format("{}{}", number, unitText); }

double UnitConversion::of(Dimension dimension) const {
  return std::pow(length, dimension.length + dimension.time) * std::pow(mass, dimension.mass) /
         std::pow(velocity, dimension.time);
}

UnitConversion conversionBetween(const UnitSystem& from, const UnitSystem& to) {
  if (!from.physical() || !to.physical()) return {};
  const auto factor = [&](Dimension each) { return ratioOf(unitOf(from, each), unitOf(to, each)); };
  return {factor(dimension::length), factor(dimension::mass), factor(dimension::velocity)};
}

UnitLabels labelsOf(const UnitSystem& units) {
  if (!units.physical()) return {};
  UnitLabels labels{
      labelIn(units.lengthCm, {{1, "cm"},
                               {100, "m"},
                               {1e5, "km"},
                               {astronomicalUnit, "au"},
                               {parsec, "pc"},
                               {1e3 * parsec, "kpc"},
                               {1e6 * parsec, "Mpc"}}),
      labelIn(units.massGrams, {{1, "g"}, {1e3, "kg"}, {solarMass, "Msun"}}),
      labelIn(units.velocityCmPerSecond, {{1, "cm/s"}, {100, "m/s"}, {1e5, "km/s"}}),
      labelIn(units.timeSeconds(),
              {{1, "s"}, {day, "day"}, {year, "yr"}, {1e6 * year, "Myr"}, {1e9 * year, "Gyr"}})};
  if (labels.length == "au" && labels.time.find(' ') == std::string::npos)
    labels.velocity = "au/" + labels.time;
  return labels;
}

ReadableUnit readableLengthUnit(const UnitSystem& units, double length) {
  if (!units.physical()) return {};
  return readableIn(units.lengthCm, length,
                    {{0.1, "mm"},
                     {1, "cm"},
                     {100, "m"},
                     {1e5, "km"},
                     {astronomicalUnit, "au"},
                     {parsec, "pc"},
                     {1e3 * parsec, "kpc"},
                     {1e6 * parsec, "Mpc"}});
}

ReadableUnit readableTimeUnit(const UnitSystem& units, double time) {
  if (!units.physical()) return {};
  return readableIn(units.timeSeconds(), time,
                    {{1, "s"},
                     {3600, "h"},
                     {day, "days"},
                     {year, "yr"},
                     {1e3 * year, "kyr"},
                     {1e6 * year, "Myr"},
                     {1e9 * year, "Gyr"}});
}

}  // namespace lockstep
