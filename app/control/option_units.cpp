#include "app/control/option_units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/core/errors.hpp"
#include "sim/scene/self_gravity.hpp"

namespace lockstep {
namespace {

// The options that convertQuantities changes, apart from a range of colours, whose dimension
// depends on another option.
bool isQuantity(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"dt", "step-tolerance", "until", "G", "softening", "type-softening", "abs-tol", "camera"});
  return std::ranges::count(names, name) > 0;
}

void convertQuantities(Options& options, const UnitSystem& from, const UnitSystem& to) {
  const UnitConversion conversion = conversionBetween(from, to);
  if (conversion.changesNothing()) return;
  Settings& settings = options.settings;
  settings.dt *= conversion.of(dimension::time);
  settings.stepTolerance *= conversion.velocity;
  if (options.until) *options.until *= conversion.of(dimension::time);
  settings.gravitationalConstant *= conversion.of(dimension::gravitationalConstant);
  settings.softening *= conversion.length;
  for (auto& [type, length] : settings.typeSoftening) length *= conversion.length;
  settings.limits.absoluteTolerance *= conversion.of(dimension::momentum);
  convertUnits(options.look, conversion);
  for (ScheduledChange& change : options.schedule.edit())
    change.value = converted({change.name, change.value}, from, to).value;
  if (!std::isnormal(settings.dt) || !std::isfinite(settings.gravitationalConstant) ||
      !std::isfinite(settings.softening))
    throw InputError("are too far from the input's for a double to hold its dt, G and softening");
}

}  // namespace

void convertUnits(Look& look, const UnitConversion& conversion) {
  if (look.camera && look.camera->distance) *look.camera->distance *= conversion.length;
  if (look.camera && look.camera->target)
    look.camera->target = conversion.length * *look.camera->target;
  if (!look.colorRange) return;
  const double factor = conversion.of(look.coloring == Quantity::speed  ? dimension::velocity
                                      : look.coloring == Quantity::mass ? dimension::mass
                                                                        : dimension::acceleration);
  look.colorRange = {factor * look.colorRange->low, factor * look.colorRange->high};
}

void setUnits(Options& options, const UnitSystem& units) {
  double& gravity = options.settings.gravitationalConstant;
  const double usual = gravitationalConstantIn(units);
  options.units = units;
  if (!options.scale.physical()) {
    if (gravity != 0) gravity = usual;
    return;
  }
  // N-body units keep the lengths and the velocities, and take the masses that make G 1.
  const UnitSystem from = options.scale;
  UnitSystem to = units.physical() ? units : from;
  if (!units.physical() && gravity != 0) {
    to = {unitOf(from, dimension::length), unitOf(from, dimension::mass) / gravity,
          unitOf(from, dimension::velocity)};
  }
  convertQuantities(options, from, to);
  options.scale = to;
  if (std::abs(gravity - usual) < 1e-12 * usual) gravity = usual;
}

Assignment converted(Assignment option, const UnitSystem& from, const UnitSystem& to) {
  if (conversionBetween(from, to).changesNothing() ||
      (!isQuantity(option.name) && option.name != "at"))
    return option;
  Options options = optionsFrom({option}, {.units = from});
  convertQuantities(options, from, to);
  if (!options.schedule.empty()) {
    const ScheduledChange& change = options.schedule[0];
    option.value = fmt::format("{}:{}={}", change.step, change.name, change.value);
  } else {
    option.value =
        options.until ? fmt::to_string(*options.until) : optionNamed(option.name).get(options);
  }
  return option;
}

void suitGravityToSolids(Options& options, const World& world) {
  if (!options.gravityFollowsScene) return;
  options.settings.gravitationalConstant = gravitationalConstantForSolids(
      world, options.scale.physical() ? options.scale : options.units);
}

}  // namespace lockstep
