// Finds a series, which is the numbered snapshots ("members") of one run. It recognises
// NAME-000100.hdf5 as --every writes it, Gadget's snapshot_000 with its pieces and snapdir_000
// folders, and PKDGRAV's NAME.00100.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace lockstep {

// The name of the member for `step`, in the same folder as `out`.
std::filesystem::path memberName(const std::filesystem::path& out, std::int64_t step);
// The step for which memberName gives this file, if there is one.
std::optional<std::int64_t> stepOfMember(const std::filesystem::path& out,
                                         const std::filesystem::path& file);
// Whether memberName could have given this name, for any series.
bool isNamedAsMember(const std::filesystem::path& file);

struct Series {
  std::vector<std::filesystem::path> members;  // in the order of their numbers
  int place = 0;
};

// For a file: the series that it belongs to, positioned at that file. For a folder: its longest
// series, positioned at the start. The result has no members if there is no series.
Series findSeries(const std::filesystem::path& input);

// The members, if `input` is a folder with a series rather than the pieces of one snapshot.
std::vector<std::filesystem::path> seriesInFolder(const std::filesystem::path& input);
// If `input` is a series' folder, throws an InputError that says which file to name instead.
void refuseSeriesFolder(const std::filesystem::path& input);

}  // namespace lockstep
