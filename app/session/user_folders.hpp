// The folders that the XDG specification gives a program.
#pragma once

#include <filesystem>

namespace lockstep {

// Lockstep's folder under one of XDG's variables, or else under `inHome`. The first two are from
// the environment, and may be null. Empty if they name no folder.
std::filesystem::path userFolder(const char* xdgHome, const char* home, const char* inHome);

// The specification wants each new folder to be private.
void makePrivateFolders(const std::filesystem::path& folder);

}  // namespace lockstep
