// Writes the contacts of a world's last step, and the total load on each wall, as CSV.
#pragma once

#include <filesystem>

#include "lockstep/measures.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

void writeContactsCsv(const std::filesystem::path& path, const World& world);

// A row for each wall, and then for each fixed body.
void writeWallLoadsCsv(const std::filesystem::path& path, const World& world);
void writeMeasuresCsv(const std::filesystem::path& path, const Measures& measures);

}  // namespace lockstep
