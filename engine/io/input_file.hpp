// Reads the files that a run can start from.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/config/layer.hpp"
#include "engine/io/unmodelled.hpp"
#include "sim/core/reports.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

// Where a saved run stood, so that going on from it gives the same times and errors.
struct RunProgress {
  std::int64_t steps = 0;  // since the first start, through all restarts
  double clockTime = 0;    // the time is this, plus dt times the next
  std::int64_t stepsOnClock = 0;
  Diagnostics baseline;  // its energy, momenta and their scales
  // Version 1 kept no ledger for solids, so their errors start anew.
  bool hasBalance = true;
};

struct InputFile {
  std::string format;
  World world;
  // What the file itself says of how to run it, such as `units`, `G` or `softening-law`.
  // Units that were only guessed have Source::chosen.
  Layer options;
  std::vector<std::string> warnings;
  std::optional<RunProgress> progress;  // of a checkpoint
  Unmodelled unmodelled;

  [[nodiscard]] bool isOfSimulationCode() const {
    return format == "tipsy" || format.starts_with("gadget");
  }
};

// What the user says of a file.
struct ReadHints {
  std::optional<UnitSystem> units;  // of the numbers whose units it does not state
  std::string columns;              // of a table
};

// Any input but a scene file. The content tells the format. Throws an InputError that names the
// file and the cause.
InputFile readInputFile(const std::filesystem::path& path, const ReadHints& hints = {});

// The path itself, unless it is the base name or the folder of a Gadget snapshot in several files:
// then the first of those.
std::filesystem::path locateInputFile(const std::filesystem::path& path);

bool isSceneFile(const std::filesystem::path& path);
// Throws InputError with the cause alone, also if the file is empty.
std::string readInputBytes(const std::filesystem::path& path);

// Throws InputError with the cause alone.
InputFile parseTable(std::string_view text, const ReadHints& hints = {});

}  // namespace lockstep
