// What the file browser knows of the disk. It draws nothing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::gui {

struct FolderEntry {
  std::string name;
  bool isFolder;
  std::uintmax_t bytes;
};

// Folders first, and then by name, without the hidden ones. Throws InputError with the cause.
std::vector<FolderEntry> listFolder(const std::filesystem::path& folder);

// What was typed, as an absolute path. It may be relative to the folder, or start with ~.
std::filesystem::path typedPath(const std::filesystem::path& folder, std::string_view text);

std::optional<std::filesystem::path> homeFolder();

}  // namespace lockstep::gui
