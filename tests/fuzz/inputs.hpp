// Between a fuzzer's input, which is one string, and the files that Lockstep reads.
#pragma once

#include <array>
#include <cfloat>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/snapshot.hpp"

namespace lockstep::fuzz {

inline constexpr std::string_view nextFile = "\n--next--\n";

// At the edges of ranges and of number types.
inline constexpr auto awkwardNumbers = std::to_array<double>(
    {0,          1,      -1,     2,       -2,     3,        6,         0.5,    63,
     64,         127,    128,    255,     256,    1e8,      1e-8,      0x1p31, -0x1p31,
     0x1p31 - 1, 0x1p32, 0x1p53, 0x1p63,  1e30,   1e-30,    1e39,      1e-46,  1e150,
     3e-162,     1e300,  -1e300, DBL_MAX, 5e-324, HUGE_VAL, -HUGE_VAL, NAN});

std::vector<std::string_view> split(std::string_view text, std::string_view separator);

// With no wait for the disk.
void put(const std::filesystem::path& path, std::string_view content);

// Cuts the input at each nextFile. A name that gets no piece is left with no file.
void putPieces(std::string_view input, std::initializer_list<const char*> names);

// For seeds: the state of a scene after two steps on the CPU. Options are as in "bodies=8 dt=0.1".
Snapshot snapshotOf(const std::string& scene, const std::string& options);
std::string bytesOf(const Snapshot& snapshot, const std::filesystem::path& name);

}  // namespace lockstep::fuzz
