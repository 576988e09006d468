// A run's state in the form that is written to files.
#pragma once

#include "engine/io/input_file.hpp"
#include "engine/io/run_mark.hpp"
#include "sim/core/settings.hpp"
#include "sim/core/units/unit_system.hpp"

namespace lockstep {

struct Snapshot {
  World world;
  Settings settings;  // resolved; they give each body's softening, G and the precision
  UnitSystem units;
  Layer options;  // the options that restore the run as it was
  RunProgress progress;
  Unmodelled unmodelled;
  RunMark mark;
  bool marksTables = false;
  std::vector<double> potentials{};  // of each body, or none

  // Only a checkpoint holds them.
  [[nodiscard]] bool hadPotentials() const {
    return !world.potentials.empty() || unmodelled.lacksPotentials;
  }
};

// Writes the format that the extension names. Gadget's HDF5 is also a checkpoint. Any
// thread may call it, and a failure leaves an existing file intact. Returns warnings about what the
// format could not hold.
std::vector<std::string> writeSnapshot(const std::filesystem::path& path, const Snapshot& snapshot);

// The path itself, and the files that writeSnapshot puts beside it.
std::vector<std::filesystem::path> filesOfSnapshot(const std::filesystem::path& path,
                                                   const Unmodelled& unmodelled);
// Tipsy's parameter file, if one exists that writeSnapshot may rewrite.
std::optional<std::filesystem::path> fileSharedBySnapshots(const std::filesystem::path& path);

}  // namespace lockstep
