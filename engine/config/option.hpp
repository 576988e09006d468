// An option has one descriptor, which gives its flag, its key in a scene file, its widget and its
// Python keyword. option_table.cpp lists them all.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/config/value_types.hpp"

namespace lockstep {

struct Option;
struct Options;

// When a new value takes effect.
enum class Effect {
  live,     // between two steps
  view,     // at once, and only on the picture
  capture,  // at once, and only on how screenshots and videos are taken
  restart,  // when the scene is built again
  launch,   // when the program starts
  event     // not a setting, but something that `at` can make happen
};

namespace trait {
inline constexpr unsigned none = 0;
// It is forgotten when another scene is opened.
inline constexpr unsigned ofScene = 1U << 0U;
// It changes neither the result nor the picture, so files do not keep it.
inline constexpr unsigned ofMachine = 1U << 1U;
// It names an implementation, which another machine may lack.
inline constexpr unsigned variant = 1U << 2U;
// A run that goes on with another value of it is still the same run.
inline constexpr unsigned incidental = 1U << 3U;
// It names a file to write.
inline constexpr unsigned output = 1U << 4U;
// It changes how a run is shown or paced, and none of its results.
inline constexpr unsigned watching = 1U << 5U;
}  // namespace trait

// Reads and writes the member of Options that holds an option.
struct Field {
  Value (*load)(const ValueType& type, const Options& options);
  void (*store)(const ValueType& type, const Value& value, Options& options);
};

struct Option {
  std::string_view name;
  std::string_view placeholder;  // for --help; empty if the bare flag turns it on
  Field field;
  ValueType type;
  Effect effect;
  unsigned traits;
  std::string_view help;
  // Giving this option returns these to their defaults, unless they are given with it.
  std::array<std::string_view, 2> resets = {};

  [[nodiscard]] bool is(unsigned trait) const { return (traits & trait) != 0; }
  // Whether the window's thread applies it, and not the worker.
  [[nodiscard]] bool appliesAtOnce() const {
    return effect == Effect::view || effect == Effect::capture;
  }
  // Whether a change of it during a run may change the results, and so belongs to its history.
  [[nodiscard]] bool steers() const {
    return effect == Effect::event ||
           (effect == Effect::live && !is(trait::ofMachine | trait::watching));
  }
  [[nodiscard]] Value valueIn(const Options& options) const { return field.load(type, options); }
  [[nodiscard]] std::string textIn(const Options& options) const {
    return format(valueIn(options), type);
  }
};

std::span<const Option> optionTable();
// Throws an InputError that lists the names.
const Option& optionNamed(std::string_view name);
// What `at` can make happen, beside a change of an option: `event=turn`, which starts the motions
// that wait for a cue, and the edits of docs/editing.md. Null for any other name.
const Option* findEvent(std::string_view name);

}  // namespace lockstep
