// The value of every option, as the rest of the program reads it. option_table.cpp describes each,
// and layer.hpp says how they get their values.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "engine/config/assignment.hpp"

namespace lockstep {

// The tabs below the scene.
enum class Panel { frames, timeline, table, compare, kernel, race, solver, physics, measures };

enum class GasTreatment { refuse, collisionless };

struct Options {
  Settings settings;
  UnitSystem units;
  // The physical size of the run's numbers, if its input states that. A change of `units` then
  // converts the numbers. With no scale, `units` only says what they mean.
  UnitSystem scale;
  UnitSystem inputUnits;  // the scale of an input that states none
  std::string columns;    // of a table, in place of its header
  GasTreatment gas = GasTreatment::refuse;
  bool isolated = false;
  std::string backend{automatic};
  std::string transfer{automatic};
  int device = 0;
  bool twin = false;
  std::string versus{notUsed};
  std::int64_t rewindMegabytes = 4000;
  bool fullScreen = false;
  bool vsync = true;
  Panel panel = Panel::frames;
  Overlay overlay = Overlay::bodies;
  bool cells = false;
  CellChoice cellChoice;
  ViewSettings viewSettings;
  Capture capture;

  std::optional<int> bodies;
  std::uint64_t seed = 1;

  std::optional<std::int64_t> steps;
  std::optional<double> until;
  std::optional<std::int64_t> frames;
  Schedule schedule;

  std::filesystem::path out;
  std::int64_t every = 0;  // steps between the members of a series, or 0 for none
  bool overwrite = false;
  std::filesystem::path diagnostics;
  std::int64_t diagnosticsEvery = 100;
  std::filesystem::path cluster;
  std::filesystem::path elements;
  std::filesystem::path screenshot;
  std::filesystem::path video;
  std::filesystem::path timings;
  std::filesystem::path trace;
  std::filesystem::path contacts;
  std::filesystem::path wallLoads;
  std::filesystem::path measures;
  std::int64_t measuresEvery = 10;
  std::filesystem::path fclib;

  PictureSize size{1280, 720};

  // By the option's name. An option that has its default value has no entry.
  std::map<std::string_view, Origin> origins;

  [[nodiscard]] Source sourceOf(std::string_view option) const;
  // Whether the input, a scene file or the user gave its value.
  [[nodiscard]] bool isGiven(std::string_view option) const {
    return sourceOf(option) >= Source::input;
  }
  // Whether the user did, directly or in a scene file on top of the input.
  [[nodiscard]] bool isOverridden(std::string_view option) const {
    return sourceOf(option) >= Source::derivedScene;
  }
  // Records why the option's present value was chosen from the scene.
  void markChosen(std::string_view option, std::string reason);

  // As the user would type it.
  [[nodiscard]] std::string text(std::string_view option) const;
  // The option's present value, as if the user gave it.
  [[nodiscard]] Assignment assignment(std::string_view option) const;
};

struct Output {
  std::string_view option;
  std::filesystem::path path;
};

// The files that the options name for writing.
std::vector<Output> outputsOf(const Options& options);
// Those that a file named, and not the user. The file may be from anyone.
std::vector<Output> outputsNamedByFile(const Options& options);

std::string_view nameOf(Precision precision);

}  // namespace lockstep
