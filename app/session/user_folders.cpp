#include "app/session/user_folders.hpp"

namespace lockstep {

std::filesystem::path userFolder(const char* xdgHome, const char* home, const char* inHome) {
  // A relative path counts as unset.
  const auto isSet = [](const char* value) { return value != nullptr && value[0] == '/'; };
  if (isSet(xdgHome)) return std::filesystem::path(xdgHome) / "lockstep";
  return isSet(home) ? std::filesystem::path(home) / inHome / "lockstep" : "";
}

void makePrivateFolders(const std::filesystem::path& folder) {
  if (exists(folder)) return;
  makePrivateFolders(folder.parent_path());
  if (create_directory(folder)) permissions(folder, std::filesystem::perms::owner_all);
}

}  // namespace lockstep
