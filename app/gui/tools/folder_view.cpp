#include "app/gui/tools/folder_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "engine/io/file/files.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::gui {

std::vector<FolderEntry> listFolder(const std::filesystem::path& folder) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator each(folder, error), end; each != end;
       each.increment(error)) {
    std::string name = each->path().filename().string();
    if (name.starts_with('.')) continue;
    std::error_code unknown;
    const bool isFolder = each->is_directory(unknown);
    const std::uintmax_t bytes = each->file_size(unknown);
    entries.push_back({std::move(name), isFolder, unknown ? 0 : bytes});
  }
  if (error) throw InputError(fmt::format("cannot list {}: {}", folder.string(), error.message()));
  std::ranges::sort(entries, {}, [](const FolderEntry& entry) {
    return std::tuple(!entry.isFolder, lowerCase(entry.name), entry.name);
  });
  return entries;
}

std::filesystem::path typedPath(const std::filesystem::path& folder, std::string_view text) {
  const std::optional<std::filesystem::path> home = homeFolder();
  const bool fromHome = home && (text == "~" || text.starts_with("~/"));
  std::filesystem::path path =
      (fromHome ? *home / ("." + std::string(text.substr(1))) : folder / text).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

std::optional<std::filesystem::path> homeFolder() {
  const char* const home = std::getenv("HOME");
  if (home == nullptr || home[0] != '/') return std::nullopt;
  return home;
}

}  // namespace lockstep::gui
