// The group /Lockstep of an HDF5 snapshot. It holds everything that a run needs to continue bit for
// bit, beyond the ids, masses, positions and velocities in Gadget's groups. Readers throw
// InputError.
#pragma once

#include <span>

#include "engine/io/snapshot.hpp"

namespace lockstep {

class Hdf5Reader;
class Hdf5Writer;

// The snapshot must stay alive until the file is saved. `withIds` also stores the ids here, for ids
// that Gadget's format cannot hold.
void addCheckpoint(Hdf5Writer& file, const Snapshot& snapshot, bool withIds);

bool isCheckpoint(const Hdf5Reader& file);
void requireKnownVersion(const Hdf5Reader& file);
RunMark readCheckpointMark(const Hdf5Reader& file);

// Creates the bodies in their saved order, without the data from Gadget's groups. Throws unless
// `countsByType`, from Gadget's header, matches.
World blankCheckpointWorld(const Hdf5Reader& file, const std::vector<std::uint64_t>& countsByType);

// Reads the rest of the checkpoint, after the bodies have been filled in.
void readCheckpoint(const Hdf5Reader& file, InputFile& into);

}  // namespace lockstep
