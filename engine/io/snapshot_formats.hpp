// The writers behind writeSnapshot. Each returns warnings about what its format could not hold.
#pragma once

#include "engine/io/snapshot.hpp"

namespace lockstep {

std::vector<std::string> writeGadgetHdf5(const std::filesystem::path& path,
                                         const Snapshot& snapshot);
std::vector<std::string> writeBodiesCsv(const std::filesystem::path& path,
                                        const Snapshot& snapshot);
std::vector<std::string> writeTipsy(const std::filesystem::path& path, const Snapshot& snapshot);

// Whether these column names are all ones that writeBodiesCsv writes.
bool isOwnCsvHeader(const std::vector<std::string>& names);

// Negative if the body has none. No default is chosen for bodies whose units are unknown.
double softeningToSave(const Body& body, const Snapshot& snapshot);

}  // namespace lockstep
