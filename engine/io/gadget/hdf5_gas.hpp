// The further datasets of gas in a Gadget HDF5 file.
#pragma once

#include "engine/io/gadget/gadget.hpp"
#include "engine/io/hdf5/hdf5.hpp"

namespace lockstep {

// Appends one file's, in physical coordinates.
void readGasFields(const Hdf5Reader& file, const GadgetHeader& header, Unmodelled& into);

// There is always an InternalEnergy. What they come from must last until the file is saved.
void addGasFields(Hdf5Writer& file, const Unmodelled& unmodelled, const UnitSystem& units,
                  std::size_t gasBodies);

}  // namespace lockstep
