// Scene files: TOML with options, materials, bodies, generators and walls. See docs/scenes.md.
#pragma once

#include "engine/io/input_file.hpp"
#include "sim/scene/particles/systems.hpp"
#include "sim/scene/solids/recipe.hpp"

namespace lockstep {

struct SceneFile {
  SceneRecipe recipe;                 // solids and walls
  std::vector<SystemRecipe> systems;  // point masses
  Layer options;
  std::vector<std::string> warnings;  // from the files that it loads
  Unmodelled unmodelled;              // from the files that it loads
};

// Loads the files that the scene names, relative to `folder`, but generates no bodies yet. Throws
// an InputError that gives the line. A file with a `base` needs loadScene, which knows the built-in
// scenes.
SceneFile parseSceneRecipe(std::string_view text, const std::filesystem::path& folder,
                           const ReadHints& hints = {});

}  // namespace lockstep
