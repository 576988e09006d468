// What a run may write over. All of it is settled before the first step, and each throws
// InputError.
#pragma once

#include "engine/load/load.hpp"

namespace lockstep {

// Each can be written, and lands on no input, no other output and no other run's series. One that a
// file names, and not the user, replaces only what has a receipt of the same set-up.
void requireWritableOutputs(const RunSpec& scene);

// Once the outputs, which have passed that check, are written. It throws nothing.
void keepReceipts(const std::vector<Output>& outputs, const RunSpec& scene);

// The same for a snapshot that the user saves by name.
void requireSavable(const std::filesystem::path& path, const RunSpec& scene);

// Only the user's own word counts, and not a file's.
bool mayOverwrite(const RunSpec& scene);

// The files that have to go before the scene adds to the series of `out`: none without `overwrite`.
std::vector<std::filesystem::path> membersInTheWay(const std::filesystem::path& out,
                                                   const RunSpec& scene, bool overwrite);

}  // namespace lockstep
