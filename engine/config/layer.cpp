#include "engine/config/layer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr std::string_view scheduleOption = "at";

bool resets(const Option& given, const Assignment& other) {
  return other.origin.resetBy == given.name || std::ranges::count(given.resets, other.name()) > 0;
}

// Calls visit(measure) for each number of a quantity.
template <class Visit>
void forEachMeasure(Assignment& assignment, Visit visit) {
  if (!assignment.option->type.dimension) return;
  if (auto* const measure = std::get_if<Measure>(&assignment.value)) visit(*measure);
  if (auto* const lengths = std::get_if<TypeLengths>(&assignment.value)) {
    for (auto& [type, length] : *lengths) visit(length);
  }
}

template <class Visit>
void forEachKeyframeValue(Assignment& assignment, Visit visit) {
  auto* const keyframes = std::get_if<Keyframes>(&assignment.value);
  if (keyframes == nullptr || !*keyframes) return;
  std::vector<KeyframeValue> values = **keyframes;
  std::ranges::for_each(values, visit);
  *keyframes = keyframesOf(std::move(values));
}

// Turns a quantity with a unit into a plain number.
void expressIn(const UnitSystem& units, Assignment& assignment) {
  try {
    forEachMeasure(assignment, [&](Measure& measure) { measure = {measure.in(units)}; });
    forEachKeyframeValue(assignment,
                         [&](KeyframeValue& each) { each.time = {each.time.in(units)}; });
  } catch (const InputError& error) {
    assignment.fail(error.what());
  }
}

// `color` is the option that gives a range of colours its dimension, if it is known.
void convert(Assignment& assignment, const UnitConversion& conversion, std::string_view color) {
  const Dimension ofQuantity = assignment.option->type.dimension.value_or(Dimension{});
  forEachMeasure(assignment, [&](Measure& measure) {
    if (measure.number == 0) return;
    measure.number *= conversion.of(ofQuantity);
    if (!std::isnormal(measure.number))
      throw InputError("units are too far from the input's for a double to hold its " +
                       std::string(assignment.name()));
  });
  forEachKeyframeValue(assignment, [&](KeyframeValue& each) {
    each.time.number *= conversion.of(dimension::time);
    convert(each.change, conversion, color);
  });
  if (auto* const camera = std::get_if<CameraPlace>(&assignment.value)) {
    if (camera->distance) *camera->distance *= conversion.length;
    if (camera->target) camera->target = conversion.length * *camera->target;
  }
  if (auto* const range = std::get_if<ValueRange>(&assignment.value); range && !color.empty()) {
    const double factor = conversion.of(color == "speed"  ? dimension::velocity
                                        : color == "mass" ? dimension::mass
                                        : color == "step" ? dimension::time
                                                          : dimension::acceleration);
    *range = {factor * range->low, factor * range->high};
  }
}

void changeUnits(Layer& layer, const UnitSystem& units) {
  const double usual = gravitationalConstantIn(units);
  const UnitSystem from = layer.scale;
  if (from.physical()) {
    // N-body units keep the lengths and the velocities, and take the masses that make G 1.
    UnitSystem to = units.physical() ? units : from;
    if (const double gravity = statedGravity(layer).value_or(0);
        !units.physical() && gravity != 0) {
      to = {unitOf(from, dimension::length), unitOf(from, dimension::mass) / gravity,
            unitOf(from, dimension::velocity)};
    }
    layer = converted(std::move(layer), from, to);
    layer.scale = to;
  }
  for (Assignment& each : layer) {
    if (each.name() != "G") continue;
    const double gravity = std::get<Measure>(each.value).number;
    // A converted G sheds its rounding error.
    if (from.physical() ? std::abs(gravity - usual) < 1e-12 * usual : gravity != 0)
      each.value = Measure{usual};
  }
}

// A change that both layers have is made once.
void dropRepeatedChanges(Layer& lower, const Schedule& upper) {
  std::set<std::string> repeated;
  for (const ScheduledChange& change : upper) repeated.insert(change.text());
  std::vector<ScheduledChange> kept;
  for (const ScheduledChange& change : lower.schedule()) {
    if (!repeated.contains(change.text())) kept.push_back(change);
  }
  lower.setSchedule(std::move(kept));
}

}  // namespace

Layer::Layer(std::initializer_list<Assignment> assignments)
    : Layer(std::vector<Assignment>(assignments)) {}

// The schedule is built once, so that the time stays linear in its length.
Layer::Layer(const std::vector<Assignment>& assignments) {
  std::vector<ScheduledChange> changes;
  std::vector<KeyframeValue> keyframes;
  for (const Assignment& each : assignments) {
    if (const auto* const more = std::get_if<Keyframes>(&each.value))
      std::ranges::copy(valuesOf(*more), std::back_inserter(keyframes));
    if (const auto* const schedule = std::get_if<Schedule>(&each.value)) {
      changes.insert(changes.end(), schedule->begin(), schedule->end());
    } else {
      add(each);
    }
  }
  setSchedule(std::move(changes));
  for (Assignment& each : assignments_) {
    if (std::holds_alternative<Keyframes>(each.value)) each.value = keyframesOf(keyframes);
  }
}

void Layer::add(Assignment assignment) {
  if (const auto* const added = std::get_if<Schedule>(&assignment.value);
      added && has(scheduleOption)) {
    const Schedule earlier = schedule();
    std::vector<ScheduledChange> changes(earlier.begin(), earlier.end());
    changes.insert(changes.end(), added->begin(), added->end());
    return setSchedule(std::move(changes));
  }
  // Two options that reset each other are two ways to say one thing.
  std::erase_if(assignments_, [&](const Assignment& other) {
    return other.option == assignment.option ||
           (resets(*assignment.option, other) && resets(*other.option, assignment));
  });
  assignments_.push_back(std::move(assignment));
}

void Layer::remove(std::string_view option) {
  removeIf([&](const Assignment& each) { return each.name() == option; });
}

bool Layer::removeIf(const Filter& filter) { return std::erase_if(assignments_, filter) > 0; }

Layer Layer::only(const Filter& filter) const {
  Layer part = *this;
  part.removeIf(std::not_fn(filter));
  return part;
}

const Assignment* Layer::find(std::string_view option) const {
  const auto found = std::ranges::find(assignments_, &optionNamed(option), &Assignment::option);
  return found == assignments_.end() ? nullptr : &*found;
}

void Layer::setSchedule(std::vector<ScheduledChange> changes) {
  remove(scheduleOption);
  if (!changes.empty())
    assignments_.emplace_back(optionNamed(scheduleOption), Schedule(std::move(changes)));
}

std::vector<std::pair<std::string, std::string>> Layer::texts() const {
  std::vector<std::pair<std::string, std::string>> all;
  for (const Assignment& each : assignments_) {
    if (const auto* const keyframes = std::get_if<Keyframes>(&each.value);
        keyframes && *keyframes) {
      for (const KeyframeValue& value : **keyframes) all.emplace_back(each.name(), value.text());
    } else if (each.name() != scheduleOption) {
      all.emplace_back(each.name(), each.text());
    }
  }
  for (const ScheduledChange& change : schedule()) all.emplace_back(scheduleOption, change.text());
  return all;
}

Layer merge(Layer lower, const Layer& upper) {
  if (const auto units = upper.get<UnitSystem>("units")) changeUnits(lower, *units);
  if (upper.has(scheduleOption)) dropRepeatedChanges(lower, upper.schedule());
  for (const Assignment& given : upper)
    lower.removeIf([&](const Assignment& other) { return resets(*given.option, other); });
  for (const Assignment& given : upper) lower.add(given);
  return lower;
}

Options resolve(const Layer& layer) {
  const UnitSystem units = layer.get<UnitSystem>("units").value_or(UnitSystem{});
  Options options{.scale = layer.scale};
  options.settings.gravitationalConstant = gravitationalConstantIn(units);
  for (Assignment each : layer) {
    expressIn(units, each);
    each.option->field.store(each.option->type, each.value, options);
    if (each.origin.source != Source::byDefault) options.origins[each.name()] = each.origin;
  }
  return options;
}

Layer layerOf(const Options& options) {
  Layer layer;
  layer.scale = options.scale;
  for (const Option& option : optionTable()) {
    Value value = option.valueIn(options);
    const auto origin = options.origins.find(option.name);
    const bool isDefault = origin == options.origins.end();
    if (std::holds_alternative<Unset>(value) && (isDefault || !option.type.takesAuto)) continue;
    layer.assignments_.emplace_back(option, std::move(value),
                                    isDefault ? Origin{Source::byDefault} : origin->second);
  }
  return layer;
}

Options optionsFrom(const Layer& layer, const Options& base) {
  return resolve(merge(layerOf(base), layer));
}

Options optionsFrom(const Layer& layer) {
  static const Options defaults;
  return optionsFrom(layer, defaults);
}

Layer converted(Layer layer, const UnitSystem& from, const UnitSystem& to) {
  const UnitConversion conversion = conversionBetween(from, to);
  for (Assignment& each : layer) expressIn(from, each);
  if (conversion.changesNothing()) return layer;
  if (const auto versus = layer.get<std::string>("versus"); versus && *versus != notUsed) {
    std::vector<std::string> changes;
    for (const auto& [name, value] : converted(Layer(rivalOptionsIn(*versus)), from, to).texts())
      changes.push_back(fmt::format("{}={}", name, value));
    layer.add({optionNamed("versus"), fmt::to_string(fmt::join(changes, ",")),
               layer.find("versus")->origin});
  }
  const std::string color = layer.get<std::string>("color").value_or("");
  for (Assignment& each : layer) convert(each, conversion, color);
  const Schedule schedule = layer.schedule();
  std::vector<ScheduledChange> changes(schedule.begin(), schedule.end());
  for (auto& [step, change] : changes) {
    expressIn(from, change);
    convert(change, conversion, {});
    // An edit is converted when it is read, from the units that follow it.
    auto* const edit = std::get_if<std::string>(&change.value);
    if (change.option->effect == Effect::event && edit->ends_with('}')) *edit += ' ' + nameOf(from);
  }
  layer.setSchedule(std::move(changes));
  return layer;
}

ViewSettings converted(const ViewSettings& view, const UnitSystem& from, const UnitSystem& to) {
  const Options shown{.viewSettings = view};
  const Layer layer = layerOf(shown).only(
      [](const Assignment& each) { return each.option->effect == Effect::view; });
  return resolve(converted(layer, from, to)).viewSettings;
}

void locateIn(std::string_view file, Layer& layer) {
  for (Assignment& each : layer) {
    if (each.origin.source == Source::input)
      each.origin.note = std::string(file).append(": ").append(each.origin.note);
  }
}

std::optional<double> statedGravity(const Layer& layer) {
  const Layer stated = layer.only(
      [](const Assignment& each) { return each.name() == "G" || each.name() == "units"; });
  if (stated.empty()) return std::nullopt;
  return resolve(stated).settings.gravitationalConstant;
}

}  // namespace lockstep
