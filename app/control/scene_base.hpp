// Scene files with a `base`: another input, and options on top of it.
#pragma once

#include <functional>

#include "app/control/option_layers.hpp"
#include "app/control/scenes.hpp"

namespace lockstep {

inline constexpr std::size_t mostNestedBases = 8;

struct Lineage {
  std::string root;                // the input that has the bodies
  std::vector<std::string> files;  // with a base, from the input itself down; often none
  Assignments options;             // of all those files, as if the user had given them
};

// Reads no bodies. Throws InputError for a cycle, or for too many files.
Lineage lineageOf(const std::string& input);

// Has `loadRoot` load the root with the user's options on top of the files'. A variant that the
// files name and that cannot run here is left out, with a note.
Scene loadOnBase(const Lineage& lineage, const Assignments& user, Platforms& platforms,
                 const std::function<Scene(const Assignments&)>& loadRoot);

}  // namespace lockstep
