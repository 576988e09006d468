// The file browser's access to the file system, separate from its drawing.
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

// Lists folders first, sorted by name, and omits hidden entries. Throws InputError on failure.
std::vector<FolderEntry> listFolder(const std::filesystem::path& folder);

// Makes a typed path absolute. It may be relative to `folder`, or start with ~.
std::filesystem::path typedPath(const std::filesystem::path& folder, std::string_view text);

std::optional<std::filesystem::path> homeFolder();

}  // namespace lockstep::gui
