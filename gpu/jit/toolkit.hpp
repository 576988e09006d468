// Where the parts of the CUDA Toolkit are that Lockstep looks for while it runs.
#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "lockstep_toolkit.h"

namespace lockstep::gpu {

// The user's choice, the one that Lockstep was built with, and the usual one.
inline std::vector<std::string> toolkitFolders() {
  std::vector<std::string> folders;
  const char* const named = std::getenv("CUDA_HOME");
  for (const char* folder : {named, LOCKSTEP_TOOLKIT_FOLDER, "/usr/local/cuda"}) {
    if (folder != nullptr && folder[0] == '/') folders.emplace_back(folder);
  }
  return folders;
}

// The files to try for a library such as "nvrtc". It has the build's major version, which the
// driver is known to support.
inline std::vector<std::string> toolkitLibrary(const std::string& name) {
  const std::string file = "lib" + name + ".so" LOCKSTEP_TOOLKIT_SUFFIX;
  std::vector<std::string> files;
  for (const std::string& folder : toolkitFolders()) {
    for (const char* inside : {"/lib64/", "/extras/CUPTI/lib64/"})
      files.push_back(folder + inside + file);
  }
  files.push_back(file);
  return files;
}

inline constexpr const char* adviceOnToolkit =
    "install the CUDA Toolkit, or set CUDA_HOME to its folder";

}  // namespace lockstep::gpu
