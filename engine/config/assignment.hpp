#pragma once

#include <string>
#include <string_view>

#include "engine/config/option.hpp"

namespace lockstep {

// Who gave an option its value, from the weakest to the strongest.
enum class Source {
  byDefault,
  chosen,        // by Lockstep, from the scene
  input,         // a built-in scene, a scene file with bodies, or a file of bodies
  derivedScene,  // a scene file that takes its bodies from a `base`
  user           // the command line, the window or a program
};

struct Origin {
  Source source = Source::user;
  // For messages: the place in a file, such as "scene.toml: line 3", or the reason for a choice.
  std::string note;
  // The value no longer holds once this other option is given.
  std::string_view resetBy;
};

// An option with a value that is in its range.
struct Assignment {
  // These parse the text, and throw an InputError that says what would be right.
  Assignment(std::string_view name, std::string_view text);
  Assignment(std::string_view name, std::string_view text, std::string placeInInput);
  // The value is not checked.
  Assignment(const Option& descriptor, Value checkedValue, Origin from = {})
      : option(&descriptor), value(std::move(checkedValue)), origin(std::move(from)) {}

  [[nodiscard]] std::string_view name() const { return option->name; }
  [[nodiscard]] std::string text() const { return format(value, option->type); }
  // Throws an InputError that names the option and its place, and then the problem.
  [[noreturn]] void fail(std::string_view problem) const;

  const Option* option;
  Value value;
  Origin origin;
};

struct ScheduledChange {
  std::int64_t step;
  Assignment change;

  // STEP:OPTION=VALUE
  [[nodiscard]] std::string text() const;
};

// See findEvent. Throws InputError for any other name.
Assignment eventOf(std::string_view name, std::string_view text);

// The changes in a value of `versus`.
std::vector<Assignment> rivalOptionsIn(std::string_view text);

// One option of the picture, at a time of the run.
struct KeyframeValue {
  Measure time;
  Assignment change;

  // TIME:OPTION=VALUE
  [[nodiscard]] std::string text() const;
};

// Of two values for one option at one time, the later in the list stays.
Keyframes keyframesOf(std::vector<KeyframeValue> values);

inline std::span<const KeyframeValue> valuesOf(const Keyframes& keyframes) {
  return keyframes ? std::span(*keyframes) : std::span<const KeyframeValue>();
}

}  // namespace lockstep
