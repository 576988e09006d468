#include "engine/io/scene/units.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/errors.hpp"
#include "sim/core/units/unit_system.hpp"

namespace lockstep {

namespace {

struct QuantityKeys {
  Dimension dimension;
  std::vector<std::string_view> keys;
};

// A key has the same dimension in every table.
std::optional<Dimension> dimensionOfKey(std::string_view key) {
  static const std::vector<QuantityKeys> table{{dimension::length,
                                                {"position",
                                                 "offset",
                                                 "point",
                                                 "anchor",
                                                 "pivot",
                                                 "center",
                                                 "step",
                                                 "radius",
                                                 "half_length",
                                                 "half_extents",
                                                 "length",
                                                 "thickness",
                                                 "gap",
                                                 "spacing",
                                                 "widening",
                                                 "rise",
                                                 "heights",
                                                 "profile",
                                                 "softening",
                                                 "size_scale",
                                                 "rolling_friction",
                                                 "spinning_friction",
                                                 "points",
                                                 "vertices",
                                                 "anchors",
                                                 "limits",
                                                 "pitch",
                                                 "inner_radius",
                                                 "scale",
                                                 "a",
                                                 "pericentre",
                                                 "apocentre",
                                                 "height",
                                                 "distance",
                                                 "x",
                                                 "y",
                                                 "z"}},
                                               {dimension::mass, {"mass", "mass_scale"}},
                                               {dimension::velocity, {"velocity", "speed"}},
                                               {dimension::acceleration, {"gravity"}},
                                               {dimension::density, {"density"}},
                                               {dimension::time, {"start", "duration", "until"}},
                                               {dimension::frequency, {"frequency", "rate"}},
                                               {dimension::force, {"force"}},
                                               {dimension::torque, {"torque"}},
                                               {dimension::massRate, {"mass_rate"}},
                                               {dimension::angularVelocity, {"angular_velocity"}}};
  for (const auto& [dimension, keys] : table) {
    if (std::ranges::count(keys, key) > 0) return dimension;
  }
  return std::nullopt;
}

// The items of a list have no key of their own, so they use the list's.
void resolve(TomlValue& value, std::string_view key, const UnitSystem& units) {
  const TomlValue* kind = value.find("kind");
  for (TomlValue& item : value.items) {
    // A hinge's limits are angles.
    if (item.key == "limits" && kind != nullptr && kind->text == "hinge") continue;
    resolve(item, value.type == TomlValue::Type::list ? key : item.key, units);
  }
  if (value.type != TomlValue::Type::string) return;
  const std::optional<Dimension> dimension = dimensionOfKey(key);
  if (!dimension) return;
  try {
    value.number = parseMeasure(value.text, *dimension).in(units);
  } catch (const InputError& error) {
    value.fail(fmt::format("{} {}", key, error.what()));
  }
  value.type = TomlValue::Type::number;
}

}  // namespace

UnitSystem unitsOfScene(const Layer& options, const ReadHints& hints) {
  const UnitSystem stated = options.get<UnitSystem>("units").value_or(UnitSystem{});
  return stated.physical() ? stated : hints.units.value_or(stated);
}

void resolveQuantities(TomlValue& scene, const UnitSystem& units) {
  for (TomlValue& table : scene.items) {
    if (table.key != "options" && table.key != "keyframe") resolve(table, table.key, units);
  }
}

void convertQuantities(TomlValue& value, const UnitConversion& conversion, std::string_view key) {
  for (TomlValue& item : value.items)
    convertQuantities(item, conversion, value.type == TomlValue::Type::list ? key : item.key);
  if (const std::optional<Dimension> dimension = dimensionOfKey(key))
    value.number *= conversion.of(*dimension);
}

}  // namespace lockstep
