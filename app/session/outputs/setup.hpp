// What it takes to start again what a window shows, as a command line or as a scene file.
#pragma once

#include "engine/config/layer.hpp"

namespace lockstep {

struct Setup {
  std::string input;
  Layer options;
};

// `run` holds the assignments that the input was opened and changed with, and `viewSettings` is the
// picture as it is now, camera included. The set-up starts at step 0, so every `at` is still to
// come. It leaves out what the input gives anyway, and so reads a scene file again.
Setup setupOf(const std::string& input, const Layer& run, const Options& options,
              const ViewSettings& viewSettings);

// Quoted for a POSIX shell.
std::string commandLineOf(const Setup& setup);
// Throws InputError rather than write over the bodies or the comments of the set-up's own input.
void writeSceneFile(const std::filesystem::path& path, const Setup& setup);

}  // namespace lockstep
