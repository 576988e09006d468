// The writers behind writeSnapshot. Each returns warnings about what its format could not hold.
#pragma once

#include "engine/io/snapshot.hpp"

namespace lockstep {

std::vector<std::string> writeGadgetHdf5(const std::filesystem::path& path,
                                         const Snapshot& snapshot);
std::vector<std::string> writeBodiesCsv(const std::filesystem::path& path,
                                        const Snapshot& snapshot);
std::vector<std::string> writeTipsy(const std::filesystem::path& path, const Snapshot& snapshot);
std::vector<std::string> writeVtu(const std::filesystem::path& path, const Snapshot& snapshot);
std::vector<std::string> writeVtkHdf(const std::filesystem::path& path, const Snapshot& snapshot);
std::vector<std::string> writeDump(const std::filesystem::path& path, const Snapshot& snapshot);

// The dump itself, its force chains and its surfaces.
std::vector<std::filesystem::path> filesOfDump(const std::filesystem::path& path);

// A run mark for formats with no place for its fields, such as "Lockstep series=7 series_step=20".
// It stands near the start of a text file, or in this dataset.
std::string textOf(const RunMark& mark);
inline constexpr const char* runMarkDataset = "/RunMark";

// Whether these column names are all ones that writeBodiesCsv writes.
bool isOwnCsvHeader(const std::vector<std::string>& names);

// Negative if the body has none. No default is chosen for bodies whose units are unknown.
double softeningToSave(const Body& body, const Snapshot& snapshot);

}  // namespace lockstep
