// The part of a checkpoint that only a world of solids has.
#pragma once

#include <string>

#include "sim/core/world.hpp"

namespace lockstep {

class Hdf5Reader;
class Hdf5Writer;

// The world must last until the file is saved.
void addRigidState(Hdf5Writer& file, const std::string& group, const World& world);

// Into a world that has its bodies. Throws InputError on anything that a step could not cope with.
void readRigidState(const Hdf5Reader& file, const std::string& group, World& world);

}  // namespace lockstep
