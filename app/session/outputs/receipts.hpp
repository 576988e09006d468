// What shows that a file is a scene's own earlier output. Receipts lie in the user's state folder,
// since whatever lies beside a scene may have been sent with it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace lockstep {

// The oldest give way, so that the state folder does not grow without end.
inline constexpr std::size_t mostReceipts = 4000;

// For the files of one output, as they are now. It takes the place of that output's last receipt.
// A failure is silent, since all it does is to keep the files from being replaced.
void keepReceipt(const std::filesystem::path& output, std::int64_t run,
                 const std::vector<std::filesystem::path>& files);

// Those of the files that are there, and not as this run left them.
std::vector<std::filesystem::path> filesWithoutReceipt(const std::filesystem::path& output,
                                                       std::int64_t run,
                                                       std::vector<std::filesystem::path> files);

}  // namespace lockstep
