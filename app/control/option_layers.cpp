#include "app/control/option_layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/control/option_units.hpp"

namespace lockstep {
namespace {

const Assignment* lastNamed(const Assignments& layer, std::string_view name) {
  const auto found = std::find_if(layer.rbegin(), layer.rend(),
                                  [&](const Assignment& each) { return each.name == name; });
  return found == layer.rend() ? nullptr : &*found;
}

// Not physical if the layer has no such option.
UnitSystem systemNamed(const Assignments& layer, std::string_view name) {
  const Assignment* const found = lastNamed(layer, name);
  if (found == nullptr) return {};
  const Options options = optionsFrom({*found});
  return name == "units" ? options.units : options.inputUnits;
}

std::string purposeOf(const Assignment& option) {
  if (option.name == "at") return "at " + option.value;
  return option.name == "until" ? "steps" : option.name;
}

}  // namespace

Options layeredOver(Options base, Assignments layer) {
  if (assigns(layer, "softening")) base.settings.typeSoftening.clear();
  std::ranges::stable_sort(layer, {}, [](const Assignment& each) {
    const bool last =
        each.name == "G" || each.name == "own-softening" || each.name == "step-tolerance";
    return each.name == "units" ? 0 : last ? 2 : 1;
  });
  return optionsFrom(layer, std::move(base));
}

Assignments stacked(Assignments lower, const Assignments& upper) {
  const UnitSystem from = systemNamed(lower, "units");
  const UnitSystem to = systemNamed(upper, "units");
  if (from.physical() && to.physical()) {
    for (Assignment& each : lower) each = converted(each, from, to);
    if (nameOf(from) != nameOf(to) && !assigns(lower, "input-units"))
      lower.push_back({"input-units", nameOf(from)});
  } else if (assigns(upper, "units")) {
    for (Assignment& each : lower) {
      if (each.name == "G" && optionsInAnyUnits({each}).settings.gravitationalConstant != 0)
        each.value = fmt::to_string(gravitationalConstantIn(to));
    }
  }
  std::erase_if(lower, [&](const Assignment& each) {
    if (each.name == "step-tolerance") return assigns(upper, "dt");
    return (each.name == "own-softening" || each.name == "type-softening") &&
           assigns(upper, "softening");
  });
  // What the upper layer gives replaces all that came before it to the same end.
  std::set<std::string> given;
  Assignments kept;
  for (auto each = upper.rbegin(); each != upper.rend(); ++each) {
    if (given.insert(purposeOf(*each)).second) kept.push_back(*each);
  }
  std::erase_if(lower, [&](const Assignment& each) { return given.contains(purposeOf(each)); });
  lower.insert(lower.end(), kept.rbegin(), kept.rend());
  return lower;
}

Options optionsOfInput(Assignments own, const Assignments& user) {
  UnitSystem scale = systemNamed(own, "units");
  Options options;
  if (!scale.physical()) {
    scale = systemNamed(assigns(user, "input-units") ? user : own, "input-units");
    // Its quantities may have units, though it leaves it to the user to say what its numbers mean.
    options.units = scale.physical() ? scale : systemNamed(user, "units");
  }
  const bool isTold = scale.physical() && options.units.physical();
  options = layeredOver(std::move(options), std::move(own));
  if (isTold) setUnits(options, scale);
  options.scale = scale;
  return options;
}

Options optionsOfRun(const Assignments& own, const Assignments& user) {
  return layeredOver(optionsOfInput(own, user), user);
}

}  // namespace lockstep
