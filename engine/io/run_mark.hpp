// A run mark identifies the run that a snapshot came from, so that two runs' files are never mixed.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

struct World;

// Every format stores these fields under the same names, and omits those that are 0.
struct RunMark {
  std::int64_t series = 0;   // a digest of the set-up that the series began with
  std::int64_t branch = 0;   // a digest of where and how the run last changed its options
  std::int64_t step = 0;     // counted across all restarts
  std::int64_t lastRow = 0;  // a digest of the last row of --diagnostics
};

struct RunMarkField {
  const char* name;
  std::int64_t RunMark::*value;
};
inline constexpr std::array<RunMarkField, 4> runMarkFields{{{"series", &RunMark::series},
                                                            {"series_branch", &RunMark::branch},
                                                            {"series_step", &RunMark::step},
                                                            {"series_row", &RunMark::lastRow}}};

// Digests are never 0, and have at most the 15 digits that a spreadsheet keeps.
inline constexpr std::int64_t largestMarkValue = 999'999'999'999'999;
std::int64_t digestOf(std::string_view bytes, std::int64_t earlier = 0);
// A digest of the bodies, with their shapes, walls and materials.
std::int64_t digestOf(const World& world);

// Returns 0 for a number that is out of range.
inline std::int64_t markValueOf(double number) {
  return number >= 0 && number <= largestMarkValue ? static_cast<std::int64_t>(number) : 0;
}

// Does not read the bodies. All fields are 0 if the file has no mark or cannot be read.
RunMark readRunMark(const std::filesystem::path& path);

// Whether Lockstep wrote the file, and nothing has been added that rewriting it would lose.
bool isOwnSnapshot(const std::filesystem::path& path);

bool isCheckpointFile(const std::filesystem::path& path);

}  // namespace lockstep
