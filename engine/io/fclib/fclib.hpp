// FCLIB, the HDF5 format in which frictional contact problems are exchanged.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/fclib/layout.hpp"
#include "sim/constraints/block_problem.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

struct FclibFile {
  BlockProblem problem;
  FclibLayout layout;
  bool global = false;                // the file gave M and H, from which G was formed
  std::string title;                  // one line of valid UTF-8, perhaps empty
  std::vector<std::string> warnings;  // each begins with the path
};

// Detects the format by content. Never throws.
bool looksLikeFclib(const std::filesystem::path& path);

// Throws InputError "path: cause".
FclibFile readFclib(const std::filesystem::path& path);

// Throws InputError if the world has motors or spinning friction, which FCLIB cannot hold.
void requireFitForFclib(const World& world);

// Writes the local form. `guess` is empty or has a percussion for each block. A failure leaves
// any existing file intact.
void writeFclib(const std::filesystem::path& path, const BlockProblem& problem,
                std::span<const Vec3d> guess, std::string_view title);

}  // namespace lockstep
