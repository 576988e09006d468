// The part of a checkpoint that holds the state of rigid bodies.
#pragma once

#include <string>

#include "sim/core/world.hpp"

namespace lockstep {

class Hdf5Reader;
class Hdf5Writer;

// The world must stay alive until the file is saved.
void addRigidState(Hdf5Writer& file, const std::string& group, const World& world);

// `world` must already have its bodies. Throws InputError for any state that would break a step.
void readRigidState(const Hdf5Reader& file, const std::string& group, World& world);

}  // namespace lockstep
