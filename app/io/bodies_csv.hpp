#pragma once

#include <filesystem>

#include "sim/core/world.hpp"

namespace lockstep {

// A header, then a row for each body, with digits enough to read back exactly.
void writeBodiesCsv(const std::filesystem::path& path, const World& world, bool withAccelerations);

}  // namespace lockstep
