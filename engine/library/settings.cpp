// Between the public settings and the engine's options. A value goes through its option's parser,
// so that it means what it would as a flag.
#include <fmt/format.h>

#include <algorithm>

#include "engine/library/access.hpp"

namespace lockstep {
namespace {

struct SettingText {
  std::string operator()(bool on) const { return on ? "on" : "off"; }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(auto number) const { return fmt::to_string(number); }
};

}  // namespace

Layer layerFrom(const std::vector<Setting>& settings) {
  std::vector<Assignment> assignments;
  assignments.reserve(settings.size());
  for (const auto& [name, value] : settings)
    assignments.emplace_back(name, std::visit(SettingText{}, value));
  const auto has = [&](std::string_view name) {
    return std::ranges::count(assignments, name, &Assignment::name) > 0;
  };
  if (has("steps") && has("until")) throw InputError("give steps or until, not both");
  return Layer(assignments);
}

SettingValue settingValueOf(const Assignment& assignment) {
  if (const auto* on = std::get_if<bool>(&assignment.value)) return *on;
  if (const auto* whole = std::get_if<std::int64_t>(&assignment.value)) return *whole;
  if (const auto* measure = std::get_if<Measure>(&assignment.value)) return measure->number;
  return assignment.text();
}

}  // namespace lockstep
