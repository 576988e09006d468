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

// A saved run's counters and baseline, so that resuming it gives the same times and errors.
struct RunProgress {
  std::int64_t steps = 0;  // counted from the first start, across all restarts
  double clockTime = 0;    // the time is clockTime + dt * stepsOnClock
  std::int64_t stepsOnClock = 0;
  Diagnostics baseline;  // the energy and momenta that errors are measured against
  // False for rigid bodies from a version 1 checkpoint, which has no ledger. Their errors start
  // over.
  bool hasBalance = true;
  // After an edit, the least id that no body of the run has had. Otherwise 0.
  std::uint64_t nextId = 0;
};

// A body of the solar system, or a barycentre. See engine/io/orbits/ephemeris.hpp.
struct CatalogEntry {
  static constexpr std::int64_t noCode = INT64_MIN;

  std::int64_t code = noCode;
  std::string name{};

  // Files spell a name in different ways, so it counts only where there is no code.
  bool operator<(const CatalogEntry& other) const {
    return code != other.code ? code < other.code : code == noCode && name < other.name;
  }
};

// What it takes to join a file of such bodies with others. Any other file has no centre.
struct Ephemeris {
  CatalogEntry center{};
  std::vector<std::int64_t> codes{};  // for each body
  bool isDated = true;
};

struct InputFile {
  std::string format;
  World world;
  // The options that the file itself states, such as `units`, `G` or `softening-law`. Units that
  // were only guessed have Source::chosen.
  Layer options;
  std::vector<std::string> warnings;
  std::optional<RunProgress> progress;  // set only for a checkpoint
  Unmodelled unmodelled;
  Ephemeris ephemeris;
  // Some were moved from another epoch along two-body orbits, which holds only if one body
  // attracts.
  bool hasCarriedOrbits = false;

  [[nodiscard]] bool isOfSimulationCode() const {
    return format == "tipsy" || format.starts_with("gadget");
  }
};

// What the user has specified about a file, to help read it.
struct ReadHints {
  std::optional<UnitSystem> units;  // for numbers whose units the file does not state
  std::string columns;              // the value of --columns, for a table
  // The user's G, with which a table of elements in no physical units becomes velocities.
  std::optional<double> gravitationalConstant{};
  std::optional<double> epoch{};  // the Julian date to read, if an ephemeris has it
};

// Reads any input except a scene file, and detects the format from the content. Throws an
// InputError that names the file and the cause.
InputFile readInputFile(const std::filesystem::path& path, const ReadHints& hints = {});

// Resolves the base name or the folder of a multi-file Gadget snapshot to its first file. Any other
// path is returned unchanged.
std::filesystem::path locateInputFile(const std::filesystem::path& path);

bool isSceneFile(const std::filesystem::path& path);
// Reads a scene file's text. Throws InputError, without the file's name, if it is unreadable or
// empty.
std::string readInputBytes(const std::filesystem::path& path);

// Throws InputError without the file's name.
InputFile parseTable(std::string_view text, const ReadHints& hints = {});

}  // namespace lockstep
