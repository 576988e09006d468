#include "engine/io/stated_units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/io/file/files.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/units/unit_case.hpp"

namespace lockstep {
namespace {

std::string whatIsLacking(const StatedUnits& stated) {
  std::array<std::vector<std::string_view>, 2> lists;
  for (const auto& [unit, name] : {std::pair{stated.mass, "masses"},
                                   {stated.length, "positions"},
                                   {stated.velocity, "velocities"}})
    lists.at(unit ? 0 : 1).emplace_back(name);
  return fmt::format("it states the unit of its {}, but not of its {}",
                     fmt::join(lists[0], " and "), fmt::join(lists[1], " and "));
}

}  // namespace

UnitSystem adoptUnits(InputFile& file, const StatedUnits& stated, const ReadHints& hints) {
  if (!stated.length && !stated.mass && !stated.velocity) return {};
  const bool complete = stated.length && stated.mass && stated.velocity;
  if (!complete && !hints.units) file.unmodelled.unknownUnits = whatIsLacking(stated);
  const std::string name =
      nameOf(complete ? UnitSystem{*stated.length, *stated.mass, *stated.velocity}
                      : hints.units.value_or(UnitSystem{}));
  const UnitSystem units = parseUnitSystem(name);
  if (!units.physical()) return {};
  file.options.add({"units", name, "its units"});
  // Gadget's units imply Gadget's rounded G, which is wrong for a file in true solar masses.
  const double constant = cgs::newtonsConstant / unitOf(units, dimension::gravitationalConstant);
  if (complete && std::abs(constant - gravitationalConstantIn(units)) > 1e-12 * constant)
    file.options.add({"G", fmt::to_string(constant), "its units"});
  return units;
}

double factorInto(const UnitSystem& units, Dimension dimension, std::optional<double> unit) {
  if (!unit || !units.physical()) return 1;
  const double factor = *unit / unitOf(units, dimension);
  return std::abs(factor - 1) < 1e-15 ? 1 : factor;
}

std::optional<double> readUnit(std::string_view subject, std::string_view text,
                               Dimension dimension) {
  if (const std::optional<double> unit = parseUnitOf(dimension, text)) return unit;
  const std::string word = lowerCase(text);
  constexpr auto noUnit =
      std::to_array<std::string_view>({"code", "sim", "internal", "nb", "n-body", "n body", "henon",
                                       "h\u00e9non", "arb", "dimensionless", "none", "unit"});
  if (word.find_first_not_of("-:1 ") == std::string::npos ||
      std::ranges::any_of(noUnit, [&](auto start) { return word.starts_with(start); }))
    return std::nullopt;
  throw InputError(fmt::format(
      "{} is in '{:.40}', but must be {}{}", subject, text, describe(dimension),
      word.ends_with("/h") || word.find("h^-1") != std::string::npos ? ", with no factor of h"
                                                                     : doubtAboutCase(text)));
}

}  // namespace lockstep
