// The parts of a checkpoint that only point masses have.
#pragma once

#include "engine/io/hdf5/hdf5.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

void addPotentials(Hdf5Writer& file, const std::string& group, const World& world);
void readPotentials(const Hdf5Reader& file, const std::string& group, World& world);

// What `adaptive` and `wisdom-holman` carry from one step to the next.
void addIntegratorMemory(Hdf5Writer& file, const std::string& group, const World& world);
void readIntegratorMemory(const Hdf5Reader& file, const std::string& group, World& world);

}  // namespace lockstep
