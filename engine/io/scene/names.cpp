#include "engine/io/scene/names.hpp"

#include <fmt/format.h>

namespace lockstep {

Reference PartNames::find(const TomlValue& value) const {
  if (value.type == TomlValue::Type::number) {
    if (!(value.number >= 0 && value.number <= maxBodies) ||
        value.number != std::floor(value.number))
      value.fail(fmt::format("{} must be a whole number from 0 to {}", kind, maxBodies));
    return {static_cast<int>(value.number)};
  }
  if (value.type != TomlValue::Type::string)
    value.fail(fmt::format("{0} must be a {0}'s number or its name", kind));
  if (const auto found = parts.find(value.text); found != parts.end()) return {0, found->second};
  std::vector<std::string_view> names;
  names.reserve(parts.size());
  for (const auto& each : parts) names.push_back(each.first);
  value.fail(fmt::format("no {} is named '{}'; {}{}", kind, value.text,
                         names.empty() ? "give one a name" : "there are ", fmt::join(names, ", ")));
}

}  // namespace lockstep
