// The input and options that reproduce what the window shows, as a command line or a scene file.
#pragma once

#include "engine/config/layer.hpp"

namespace lockstep {

// For a run that is to repeat to the bit, the options are those that it was loaded with, and their
// schedule replaces that of the scenes that it was based on.
enum class Exactness { sameOptions, toTheBit };

struct Setup {
  std::string input;
  Layer options;
  Exactness exactness = Exactness::sameOptions;
};

// `run` holds the options that the input was opened and changed with, and `viewSettings` is the
// current view, camera included. The set-up starts at step 0, so every scheduled `at` change is
// still to come. Options that the input already gives are omitted, which means rereading a scene
// file.
Setup setupOf(const std::string& input, const Layer& run, const Options& options,
              const ViewSettings& viewSettings, Exactness exactness = Exactness::sameOptions);

// Quoted for a POSIX shell.
std::string commandLineOf(Setup setup);
// Throws InputError rather than overwrite the bodies or the comments of the set-up's own input.
void writeSceneFile(const std::filesystem::path& path, const Setup& setup);

}  // namespace lockstep
