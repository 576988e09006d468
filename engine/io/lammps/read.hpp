// Spheres from the text files of LAMMPS and LIGGGHTS. Errors are InputErrors without the file's
// name.
#pragma once

#include "engine/io/packing/packing.hpp"

namespace lockstep {

bool startsAsLammpsDump(std::string_view text);
// As a dump or as a data file.
bool startsAsLammps(std::string_view text);

Packing readLammpsDump(std::string_view text, const PackingChoice& choice);
// `columns` is empty, or names those of the section Atoms.
Packing readLammpsData(std::string_view text, std::string_view columns);

// What LAMMPS's command `units` means by a name. Those for molecules count as unstated.
UnitSystem lammpsUnitsNamed(std::string_view name);

}  // namespace lockstep
