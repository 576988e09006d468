// The gas-only datasets of a Gadget HDF5 file, such as density and internal energy.
#pragma once

#include "engine/io/gadget/gadget.hpp"
#include "engine/io/hdf5/hdf5.hpp"

namespace lockstep {

// Appends one file's gas fields to `into`, converted to physical coordinates.
void readGasFields(const Hdf5Reader& file, const GadgetHeader& header, Unmodelled& into);

// Always writes an InternalEnergy dataset. `unmodelled` must stay alive until the file is saved.
void addGasFields(Hdf5Writer& file, const Unmodelled& unmodelled, const UnitSystem& units,
                  std::size_t gasBodies);

}  // namespace lockstep
