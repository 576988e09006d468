// Checks that a run's outputs overwrite nothing that they should not. The checks run before the
// first step, and throw InputError. A "member" is one numbered snapshot of a series.
#pragma once

#include "engine/load/load.hpp"

namespace lockstep {

// Checks that every output is writable, and collides with no input, other output or other run's
// series. An output named by a file rather than by the user may only replace files that have a
// receipt from the same set-up (see receipts.hpp).
void requireWritableOutputs(const RunSpec& scene);

// Records receipts for the outputs, after they have been written. Never throws.
void keepReceipts(const std::vector<Output>& outputs, const RunSpec& scene);

// The collision checks, for a snapshot that the user saves by name.
void requireSavable(const std::filesystem::path& path, const RunSpec& scene);

// Whether the user gave --overwrite. The option is ignored if it comes from a file.
bool mayOverwrite(const RunSpec& scene);

// The files to delete before the run adds to the series of `out`. Without `overwrite` there are
// none, and a conflict throws instead.
std::vector<std::filesystem::path> conflictingMembers(const std::filesystem::path& out,
                                                      const RunSpec& scene, bool overwrite);

}  // namespace lockstep
