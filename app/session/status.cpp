#include "app/session/status.hpp"

namespace lockstep {

std::string Status::inUse(const Option& option) const {
  return option.textIn(optionsInUse(options, plan));
}

std::vector<std::string> Status::usualRivals() const {
  std::vector<std::string> rivals;
  const Options now = optionsInUse(options, plan);
  for (const std::string name : {"kernel", "solver", "precision", "integrator"}) {
    if (now.text(name) == notUsed || (name == "integrator" && workload.rigid)) continue;
    for (const auto& [value, reason] : choices.at(name)) {
      if (reason.empty() && value.name != automatic && value.name != now.text(name))
        rivals.push_back(name + '=' + std::string(value.name));
    }
  }
  return rivals;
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
