// A run's state as files hold it.
#pragma once

#include "engine/io/input_file.hpp"
#include "engine/io/run_mark.hpp"
#include "sim/core/settings.hpp"
#include "sim/core/units/unit_system.hpp"

namespace lockstep {

struct Snapshot {
  World world;
  Settings settings;  // as resolved: they give each body's softening, G and the precision
  UnitSystem units;
  Layer options;  // that bring the run back as it was
  RunProgress progress;
  Unmodelled unmodelled;
  RunMark mark;
  bool marksTables = false;
};

// As CSV, Tipsy or Gadget HDF5, by the name's extension; the last is also a checkpoint. Any thread
// may call it, and a failure leaves an earlier file whole. Returns what the format could not hold,
// for the user to hear of.
std::vector<std::string> writeSnapshot(const std::filesystem::path& path, const Snapshot& snapshot);

// The path itself, and the files that writeSnapshot puts beside it.
std::vector<std::filesystem::path> filesOfSnapshot(const std::filesystem::path& path,
                                                   const Unmodelled& unmodelled);
// Tipsy's parameter file, if one is there that writeSnapshot may write anew.
std::optional<std::filesystem::path> fileSharedBySnapshots(const std::filesystem::path& path);

}  // namespace lockstep
