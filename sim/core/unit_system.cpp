#include "sim/core/unit_system.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr double newtonsConstant = 6.6743e-8;
constexpr double parsec = 3.0856775814913673e18;
constexpr double astronomicalUnit = 1.495978707e13;
constexpr double solarMass = 1.32712440041e26 / newtonsConstant;  // G M is known far better than G
constexpr double day = 86400;
constexpr double year = 365.25 * day;

struct NamedSystem {
  Variant variant;
  UnitSystem units;
  double gravitationalConstant = 0;  // where a convention fixes it
};

constexpr auto namedSystems = std::to_array<NamedSystem>({
    {{"nbody", "No physical scale, and G = 1."}, {}, 1},
    {{"gadget", "kpc, 1e10 solar masses and km/s, with Gadget's G = 43007.1."},
     {3.085678e21, 1.989e43, 1e5},
     43007.1},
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

struct NamedUnit {
  double cgs;
  std::string_view name;
};

// In the largest of the ascending units that is not much larger than the value.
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
  if (contains(namedUnitSystems(), text)) return rowNamed<NamedSystem>(namedSystems, text).units;
  std::array<double, 3> values{};
  const char* at = text.data();
  const char* const end = at + text.size();
  for (double& value : values) {
    const auto [stop, error] = std::from_chars(at, end, value);
    const bool endsWell = &value == &values.back() ? stop == end : stop != end && *stop == ',';
    if (error != std::errc{} || !endsWell || !std::isnormal(value) || value < 0) {
      throw InputError(fmt::format("must be one of {}, or LENGTH,MASS,VELOCITY in cgs, not '{}'",
                                   listNames(namedUnitSystems()), text));
    }
    at = stop == end ? end : stop + 1;
  }
  const UnitSystem units{values[0], values[1], values[2]};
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
