// What GADGET-4 needs beside a snapshot to go on with the run: its build options and its
// parameters. A snapshot asks for them by a name that ends in .gadget4.hdf5.
#pragma once

#include "engine/io/snapshot.hpp"

namespace lockstep {

bool isForGadget4(const std::filesystem::path& snapshot);
// The parameter file, and then the build options.
std::vector<std::filesystem::path> gadget4FilesBeside(const std::filesystem::path& snapshot);

// Throws InputError if GADGET-4 could not run this.
void requireFitForGadget4(const std::filesystem::path& path, const World& world,
                          const Settings& settings);

// Checks that, and writes all three files. Returns how its run will differ.
std::vector<std::string> writeGadget4Run(const std::filesystem::path& path,
                                         const Snapshot& snapshot);

}  // namespace lockstep
