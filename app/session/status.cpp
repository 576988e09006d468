#include "app/session/status.hpp"

namespace lockstep {

std::string Status::inUse(const Option& option) const {
  return option.textIn(optionsInUse(options, plan));
}

std::vector<Choice> Status::choicesOf(const Option& option) const {
  if (const auto known = choices.find(option.name); known != choices.end()) return known->second;
  if (option.type.values.empty()) return {{{"off", "hidden"}}, {{"on", "shown"}}};
  std::vector<Choice> all;
  for (const Variant& value : option.type.values) {
    const bool needsGravity = value.name == "acceleration" && plan.settings.kernel == notUsed;
    all.push_back({value, needsGravity ? "no bodies attract each other here" : ""});
  }
  return all;
}

}  // namespace lockstep
