// Numbered files of one run: NAME-000100.hdf5 as --every writes them, Gadget's snapshot_000 with
// its pieces and snapdir_000 folders, and PKDGRAV's NAME.00100.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace lockstep {

// Beside `out`.
std::filesystem::path memberName(const std::filesystem::path& out, std::int64_t step);
// The step for which memberName gives this file, if there is one.
std::optional<std::int64_t> stepOfMember(const std::filesystem::path& out,
                                         const std::filesystem::path& file);
// Of any series that memberName could give.
bool isNamedAsMember(const std::filesystem::path& file);

struct Series {
  std::vector<std::filesystem::path> members;  // in the order of their numbers
  int place = 0;
};

// The series that a file belongs to, at that file; or a folder's longest, at its start. It has no
// members if there is none.
Series findSeries(const std::filesystem::path& input);

// The members, if the input is the folder of a series, and not that of one snapshot's pieces.
std::vector<std::filesystem::path> seriesInFolder(const std::filesystem::path& input);
// Throws an InputError that says which files to name instead, if it is.
void refuseSeriesFolder(const std::filesystem::path& input);

}  // namespace lockstep
