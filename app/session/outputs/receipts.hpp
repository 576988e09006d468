// A receipt proves that a file is a scene's own earlier output, and so may be replaced. Receipts
// are kept in the user's state folder, because anything beside a scene could have been sent with
// it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace lockstep {

// The oldest receipts are deleted, so that the state folder does not grow without limit.
inline constexpr std::size_t mostReceipts = 4000;

// Records the current state of one output's files, replacing its previous receipt. A failure is
// silent, because its only effect is that the files cannot be replaced later.
void keepReceipt(const std::filesystem::path& output, std::int64_t run,
                 const std::vector<std::filesystem::path>& files);

// Those of `files` that exist and are not as this run left them.
std::vector<std::filesystem::path> filesWithoutReceipt(const std::filesystem::path& output,
                                                       std::int64_t run,
                                                       std::vector<std::filesystem::path> files);

}  // namespace lockstep
