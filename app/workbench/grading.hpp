// What `lockstep check` says of kernels.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/config/options.hpp"

namespace lockstep {

struct Grade {
  std::string file;
  std::string skipped;  // why it could not be judged here, or empty
  std::vector<std::string> failures;
  std::vector<std::string_view> mistakes;  // their keys
  std::optional<double> forceError;
  int bodies = 0;
  std::optional<double> medianMs;  // of one force computation, unless that would do harm

  [[nodiscard]] bool wrong() const { return !failures.empty(); }
};

// A folder stands for the kernels in it and below it, in the order of their names. Throws
// InputError.
std::vector<std::filesystem::path> kernelFilesIn(const std::vector<std::string>& paths);

// It uses the options bodies, device and threads. The kernel runs only in the child process.
Grade gradeKernel(const std::filesystem::path& file, const Options& options);

}  // namespace lockstep
