// The group /Lockstep of an HDF5 snapshot: all that a run needs to go on with the same bits, beyond
// the ids, masses, positions and velocities that Gadget's groups hold. Reading throws InputError.
#pragma once

#include <span>

#include "engine/io/snapshot.hpp"

namespace lockstep {

class Hdf5Reader;
class Hdf5Writer;

// The snapshot must last until the file is saved. `withIds` is for ids that Gadget cannot hold.
void addCheckpoint(Hdf5Writer& file, const Snapshot& snapshot, bool withIds);

bool isCheckpoint(const Hdf5Reader& file);
void requireKnownVersion(const Hdf5Reader& file);
RunMark readCheckpointMark(const Hdf5Reader& file);

// The bodies in their order, without what Gadget's groups hold. Those must have the same counts.
World blankCheckpointWorld(const Hdf5Reader& file, const std::vector<std::uint64_t>& countsByType);

// The rest, once the bodies have been filled in.
void readCheckpoint(const Hdf5Reader& file, InputFile& into);

}  // namespace lockstep
