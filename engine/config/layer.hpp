// Options come in layers: the input's own, those of scene files on top of it, the command line, and
// each live change. `merge` puts one on another, and `resolve` turns the result into Options.
#pragma once

#include <functional>
#include <initializer_list>
#include <vector>

#include "engine/config/options.hpp"

namespace lockstep {

// Values for some of the options, at most one for each. Their order has no effect, and plain
// numbers are in the layer's `units`.
class Layer {
 public:
  using Filter = std::function<bool(const Assignment&)>;

  Layer() = default;
  Layer(std::initializer_list<Assignment> assignments);
  explicit Layer(const std::vector<Assignment>& assignments);

  // In place of an earlier value of the option, except that `at` adds to the schedule.
  void add(Assignment assignment);
  void remove(std::string_view option);
  // Returns whether there was any to remove.
  bool removeIf(const Filter& filter);
  [[nodiscard]] Layer only(const Filter& filter) const;

  [[nodiscard]] const Assignment* find(std::string_view option) const;
  [[nodiscard]] bool has(std::string_view option) const { return find(option) != nullptr; }
  template <class T>
  [[nodiscard]] std::optional<T> get(std::string_view option) const {
    const Assignment* const found = find(option);
    const T* const value = found != nullptr ? std::get_if<T>(&found->value) : nullptr;
    return value != nullptr ? std::optional(*value) : std::nullopt;
  }
  [[nodiscard]] Schedule schedule() const { return get<Schedule>("at").value_or(Schedule()); }
  void setSchedule(std::vector<ScheduledChange> changes);

  [[nodiscard]] bool empty() const { return assignments_.empty(); }
  [[nodiscard]] auto begin() const { return assignments_.begin(); }
  [[nodiscard]] auto end() const { return assignments_.end(); }
  [[nodiscard]] auto begin() { return assignments_.begin(); }
  [[nodiscard]] auto end() { return assignments_.end(); }

  // Each name and value as the user would type it, with one for each scheduled change and each
  // value of a keyframe.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> texts() const;

  UnitSystem scale;  // see Options::scale

 private:
  friend Layer layerOf(const Options& options);

  std::vector<Assignment> assignments_;
};

// The only place that knows which value wins. `upper` does, and with it:
//  - an option resets those that its descriptor lists, as `dt` does `step-tolerance`;
//  - the two schedules are joined;
//  - `units` converts the quantities of a lower layer that has a scale. The caller converts the
//    bodies from the old scale to the new. With no scale it only sets G, unless gravity is off.
Layer merge(Layer lower, const Layer& upper);

// The defaults fill in what the layer lacks. Throws InputError for a quantity with a unit in a run
// that has no physical units.
Options resolve(const Layer& layer);
// The inverse, which has every option that has a value.
Layer layerOf(const Options& options);

Options optionsFrom(const Layer& layer, const Options& base);
Options optionsFrom(const Layer& layer);  // on the defaults

// The same quantities, for a run in other units.
Layer converted(Layer layer, const UnitSystem& from, const UnitSystem& to);

ViewSettings converted(const ViewSettings& view, const UnitSystem& from, const UnitSystem& to);

// Puts the name of a file before the place in it that each assignment has.
void locateIn(std::string_view file, Layer& layer);

// That of `G`, or else that of `units`, or nothing if the layer has neither.
std::optional<double> statedGravity(const Layer& layer);

}  // namespace lockstep
