// What a saved state says of the run that it is from, so that the files of two runs are not mixed.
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

// Every format holds these under the same names, and leaves out those that are 0.
struct RunMark {
  std::int64_t series = 0;   // a digest of the set-up that the series began with
  std::int64_t branch = 0;   // a digest of where and how it last went on with other options
  std::int64_t step = 0;     // through all restarts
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
// Of the bodies, and of their shapes, walls and materials.
std::int64_t digestOf(const World& world);

// 0 for what is no such value.
inline std::int64_t markValueOf(double number) {
  return number >= 0 && number <= largestMarkValue ? static_cast<std::int64_t>(number) : 0;
}

// Reads no bodies. All is 0 for a file that has no mark, or cannot be read.
RunMark readRunMark(const std::filesystem::path& path);

// Whether Lockstep wrote the file, and it has gained nothing that writing it again would lose.
bool isOwnSnapshot(const std::filesystem::path& path);

bool isCheckpointFile(const std::filesystem::path& path);

}  // namespace lockstep
