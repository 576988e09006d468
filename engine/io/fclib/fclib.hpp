// FCLIB, the HDF5 format in which frictional contact problems are exchanged.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/constraints/block_problem.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

struct FclibFile {
  BlockProblem problem;
  bool global = false;                // the file gave M and H, from which G was formed
  std::string title;                  // one line of valid UTF-8, perhaps empty
  std::vector<std::string> warnings;  // each begins with the path
};

// Detects the format by content. Also true for the FCLIB variants that readFclib rejects. Never
// throws.
bool looksLikeFclib(const std::filesystem::path& path);

// Throws InputError "path: cause".
FclibFile readFclib(const std::filesystem::path& path);

// Throws InputError if the world has blocks that FCLIB cannot hold.
void requireFitForFclib(const World& world);

// Writes the local form. `guess` is empty or has a percussion for each contact. A failure leaves
// any existing file intact.
void writeFclib(const std::filesystem::path& path, const BlockProblem& problem,
                std::span<const Vec3d> guess, std::string_view title);

}  // namespace lockstep
