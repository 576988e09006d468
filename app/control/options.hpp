// One table gives the flags, the scene-file keys, the panel's widgets and their validation.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/control/look.hpp"
#include "app/control/schedule.hpp"
#include "app/io/input_file.hpp"
#include "app/io/pictures.hpp"
#include "render/choices/choices.hpp"
#include "sim/core/backend.hpp"
#include "sim/core/unit_system.hpp"

namespace lockstep {

// `--at STEP:event=turn` changes no option, but starts the motions that wait for a cue.
inline constexpr std::string_view eventName = "event";

// The tabs below the scene.
enum class Panel { frames, timeline, table, compare, kernel, race, solver, physics };

struct Options {
  Settings settings;
  UnitSystem units;
  // The physical size of the run's numbers, where its input states that. Other `units` then convert
  // the numbers, where otherwise they only say what those mean.
  UnitSystem scale;
  UnitSystem inputUnits;  // taken as stated, by an input that states none
  std::string columns;    // of a table, in place of its header
  bool collisionlessGas = false;
  bool isolated = false;
  bool gravityFollowsScene = false;      // for solids with no G: see self_gravity.hpp
  bool lawGoesWithOwnSoftening = false;  // so that a softening that is given is Plummer's
  std::string backend{automatic};
  std::string transfer{automatic};
  int device = 0;
  bool twin = false;
  bool vsync = true;
  Panel panel = Panel::frames;
  render::Overlay overlay = render::Overlay::bodies;
  bool cells = false;
  Look look;
  Capture capture;

  std::optional<int> bodies;
  std::uint64_t seed = 1;

  std::optional<std::int64_t> steps;
  std::optional<double> until;
  std::optional<std::int64_t> frames;
  Schedule schedule;  // in order of step

  std::filesystem::path out;
  std::int64_t every = 0;  // steps between the members of a series, or 0 for none
  bool overwrite = false;
  std::filesystem::path diagnostics;
  std::int64_t diagnosticsEvery = 100;
  std::filesystem::path screenshot;
  std::filesystem::path video;
  std::filesystem::path timings;
  std::filesystem::path trace;
  std::filesystem::path contacts;
  std::filesystem::path wallLoads;
  std::filesystem::path fclib;

  PictureSize size{1280, 720};
};

enum class Effect {
  live,     // applies between two steps
  look,     // changes the picture alone, at once
  capture,  // likewise the way that pictures are taken
  restart,  // makes the scene anew
  launch    // read once, when the program starts
};

struct Option {
  std::string_view name;
  std::string_view placeholder;  // empty for a switch whose bare flag turns it on
  std::string_view help;
  Effect effect;
  bool belongsToScene;  // so it is forgotten when another scene is opened
  void (*set)(Options& options, std::string_view text);
  std::string (*get)(const Options& options) = nullptr;
  std::span<const Variant> values = {};  // where they are the same on every platform
  std::optional<Axis> axis = {};         // where each platform has its own
};

// Whether the window's thread holds the option, and not the worker.
inline bool appliesAtOnce(const Option& option) {
  return option.effect == Effect::look || option.effect == Effect::capture;
}

std::span<const Option> optionTable();

// Each throws an InputError that says what would be right.
const Option& optionNamed(std::string_view name);
void assign(Options& options, const Assignment& assignment);
Options optionsFrom(const Assignments& assignments, Options base = {});
// Before the run's units are known: a quantity may have any unit, and its value means nothing.
Options optionsInAnyUnits(Assignments assignments);

bool assigns(const Assignments& assignments, std::string_view name);
// In place of any earlier one of its name.
void remember(Assignments& assignments, const Assignment& assignment);

// Such an option changes neither the result nor the picture, and files do not keep it.
bool suitsOneMachine(std::string_view option);

std::string_view nameOf(Precision precision);

}  // namespace lockstep
