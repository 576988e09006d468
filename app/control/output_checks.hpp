// What a run may write over. All of it is settled before the first step, and each throws
// InputError.
#pragma once

#include "app/control/scenes.hpp"

namespace lockstep {

struct Output {
  std::string_view option;
  std::filesystem::path path;
};

// Those that are given.
std::vector<Output> outputsOf(const Options& options);
// Those of them that are not the user's own word.
std::vector<Output> outputsNamedByFile(const Options& options, const Assignments& given);

// Each can be written, and lands on no input, no other output and no other run's series. One that a
// file names, and not the user, replaces only what has a receipt of the same set-up.
void requireWritableOutputs(const Scene& scene);

// Once the outputs, which have passed that check, are written. It throws nothing.
void keepReceipts(const std::vector<Output>& outputs, const Scene& scene);

// The same for a snapshot that the user saves by name.
void requireSavable(const std::filesystem::path& path, const Scene& scene);

// Only the user's own word counts, and not a file's.
bool mayOverwrite(const Scene& scene);

// The files that have to go before the scene adds to the series of `out`: none without `overwrite`.
std::vector<std::filesystem::path> membersInTheWay(const std::filesystem::path& out,
                                                   const Scene& scene, bool overwrite);

}  // namespace lockstep
