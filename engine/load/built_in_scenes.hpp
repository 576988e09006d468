#pragma once

#include "engine/config/layer.hpp"
#include "sim/scene/particles/generators.hpp"

namespace lockstep {

inline constexpr std::string_view defaultScene = "galaxies";

// Point masses come from a generator, and solids from the file assets/scenes/NAME.toml.
struct SceneRow {
  Variant variant;
  const Generator* generator = nullptr;
  bool fillsMachine = false;  // whether it has as many bodies as run smoothly
  Layer options = {};
  Layer optionsOnGpu = {};  // further ones, unless it runs on the CPU
};

std::span<const SceneRow> builtInScenes();
bool isBuiltInScene(std::string_view input);

// The file of a built-in scene. Throws InputError if it has none.
std::string_view sceneText(std::string_view name);

}  // namespace lockstep
